"""Small treebanks in every format, and random trees."""

from hypothesis import strategies as st


def conllu(text):
    """CoNLL-U from lines whose columns have single spaces between them."""
    lines = [line.strip() for line in text.strip().split("\n")]
    return "".join((line if line.startswith("#") else line.replace(" ", "\t")) + "\n" for line in lines) + "\n"


def with_heads(heads, relation="dep"):
    rows = (
        f"{n}\tw{n}\tw{n}\tNOUN\t_\t_\t{head}\t{relation if head else 'root'}\t_\t_\n"
        for n, head in enumerate(heads, 1)
    )
    return "".join(rows) + "\n"


@st.composite
def heads(draw, most=9):
    """The heads of a tree whose branches may cross."""
    order = draw(st.permutations(range(1, draw(st.integers(1, most)) + 1)))
    above = {word: order[draw(st.integers(0, n - 1))] if n else 0 for n, word in enumerate(order)}
    return [above[word] for word in sorted(above)]


CONLLU = conllu("""
    # newdoc
    # sent_id = a
    # text = Im Café sitzt Jörg, und Anna auch.
    1-2 Im _ _ _ _ _ _ _ _
    1 In in ADP APPR _ 3 case 3:case _
    2 dem der DET ART Case=Dat 3 det 3:det _
    3 Café Café NOUN NN _ 4 obl 4:obl|8.1:obl Gloss=café
    4 sitzt sitzen VERB VVFIN _ 0 root 0:root _
    5 Jörg Jörg PROPN NE _ 4 nsubj 4:nsubj SpaceAfter=No
    6 , , PUNCT $, _ 8 punct 8.1:punct _
    7 und und CCONJ KON _ 8 cc 8.1:cc _
    8 Anna Anna PROPN NE _ 4 conj 8.1:nsubj _
    8.1 sitzt sitzen VERB VVFIN _ _ _ 4:conj _
    9 auch auch ADV ADV _ 8 orphan 8.1:advmod SpaceAfter=No
    10 . . PUNCT $. _ 4 punct 4:punct _

    # sent_id = b
    # text = Heute grüßt er.
    1 Heute heute ADV ADV _ 2 advmod 2:advmod _
    2 grüßt grüßen VERB VVFIN _ 0 root 0:root _
    3 er er PRON PPER _ 2 nsubj 2:nsubj SpaceAfter=No
    4 . . PUNCT $. _ 2 punct 2:punct _
""")

PLUS = "# global.columns = FORM HEAD DEPREL MY:NOTE\n" + conllu("Bären 2 nsubj x\nruhen 0 root _\n\nJa 0 root y")

CONLL_X = conllu("1 Bären Bär N NN Nom|Pl 2 subj 2 subj\n2 ruhen ruhen V _ _ 0 ROOT 0 ROOT\n3 . . $. $. _ 0 ROOT _ _")

NEGRA = """\
%% a comment
#FORMAT 4
#BOT ORIGIN
0\tinvented
#EOT ORIGIN
#BOS 7 0 0 0
Käse\t\tKäse\tNN\tAcc.Sg.Masc\tOA\t500
will\t\twollen\tVMFIN\t--\tHD\t501
er\t\ter\tPPER\t--\tSB\t501\tSB\t500 %% a secondary edge
essen\t\tessen\tVVINF\todd\tHD\t500
.\t\t--\t$.\t--\t--\t0
#500\t\t--\tVP\t--\tOC\t501
#501\t\t--\tS\t--\t--\t0
#EOS 7
#BOS 8 0 0 0
Schön\t\tschön\tADJD\t--\t--\t0
#EOS 8
"""

TIGER_SENTENCES = """\
<s id="7"><graph root="n2"><terminals>
<t id="t1" word="Käse" lemma="Käse" pos="NN" morph="Acc.Sg.Masc"/>
<t pos='VMFIN' lemma='wollen' word = 'will' id='t2'/>
<t id="t3" word="er" lemma="er" pos="PPER"><secedge label="SB" idref="n1"/></t>
<t id="t4" word="essen" lemma="essen" pos="VVINF" morph="odd"/>
<t id="t5" word="." lemma="--" pos="$."/> <!-- <t id="t6" word="no"/> -->
</terminals><nonterminals>
<nt id="n2" cat="S"><edge label="OC" idref="n1"/><edge label="SB" idref="t3"/><edge label="HD" idref="t2"/></nt>
<nt id="n1" cat="VP"><edge label="OA" idref="t1"/><edge label="HD" idref="t4"/></nt>
</nonterminals></graph></s>
<s id="8"><graph root="t1"><terminals><t id="t1" word="Sch&#246;n" lemma="schön" pos="ADJD"/></terminals></graph></s>
"""
TIGER = f"<corpus><body>\n{TIGER_SENTENCES}</body></corpus>\n"

BRACKETS = """\
*x* a header (with brackets) *x*
( (S (NP-SBJ-1 (DT The) (JJ naïve) (NN cook))
     (VP (VBD was) (VP (VBN seen) (NP (-NONE- *-1))
       (PP-LOC (IN in) (NP (NNP Rome)))))
     (. .)) )
(ROOT (S (NP (PRP It)) (VP (VBD rained))))
"""

FILES = {
    "a.conllu": CONLLU,
    "a.conllup": PLUS,
    "a.conll": CONLL_X,
    "a.export": NEGRA,
    "a.xml": TIGER,
    "a.mrg": BRACKETS,
}
