"""The columns of a treebank's tables, the `Key=Value` items of MISC, and `# key = value` comments."""

import re

import polars as pl

WORDS = pl.Schema({
    "sentence": pl.UInt32(), "id": pl.Int32(), "form": pl.Categorical(), "lemma": pl.Categorical(),
    "upos": pl.Categorical(), "xpos": pl.Categorical(), "feats": pl.Categorical(), "head": pl.Int32(),
    "deprel": pl.Categorical(), "deps": pl.String(), "misc": pl.String(),
})  # fmt: skip

CONLLU = tuple(WORDS)[1:]

# The multiword token 3-4 has id 3 and last 4. The empty node 5.1 has id 5 and decimal 1. The unused number is 0.
NONWORDS = pl.Schema(
    {"sentence": pl.UInt32(), "id": pl.Int32(), "last": pl.Int32(), "decimal": pl.Int32()}
    | dict.fromkeys(CONLLU[1:], pl.String())
)

NO_HEAD = -1

_ESCAPES = {"|": r"\p", "\t": r"\t", "\n": r"\n", "\r": r"\r"}  # as UD writes them in SpacesAfter


def _comment_line(key: str) -> str:
    return rf"(?m)^#[ \t]*{re.escape(key)}[ \t]*=.*\n"


def comment_values(comments: pl.Series, key: str) -> pl.Series:
    """The value of the comment `key` in each block of comment lines, or null."""
    if not comments.str.contains(key.partition(" ")[0], literal=True).any():
        return pl.Series(key, dtype=pl.String).clear(len(comments))
    lines = comments.str.extract_all(_comment_line(key)).list.first()
    return lines.str.splitn("=", 2).struct[1].str.strip_chars().replace("", None).alias(key)


def with_documents(sentences: pl.DataFrame, begun: str | None) -> pl.DataFrame:
    """With a column `document`: the comments that hold from a `# newdoc` to the next one or the end of the file.

    They are those from `# newdoc` to the first that is about a paragraph or sentence, and any `# meta::KEY`.
    `begun` has the comments of a document that began before these sentences.
    """
    opens = sentences["comments"].str.contains(r"(?m)^# ?newdoc\b")
    if begun is None and not opens.any():
        return sentences
    blocks = pl.concat([pl.Series([begun], dtype=pl.String), sentences["comments"].filter(opens)])
    leading = blocks.str.extract(r"(?ms)^(# ?newdoc\b.*?)(?:^#\s*(?:newpar|sent_id|text)\b|\z)")
    shared = leading + blocks.str.extract_all(r"(?m)^#\s*(?:meta::|newdoc ).*\n").list.join("")
    file = sentences["file"].rle_id()
    files = pl.concat([pl.Series([0], dtype=file.dtype), file.filter(opens)])
    number = opens.cum_sum()
    return sentences.with_columns(document=shared.gather(number).set(files.gather(number) != file, None))


def with_comment(comments: pl.Series, key: str, values: pl.Series) -> pl.Series:
    """Blocks of comment lines with the comment `key` set to each value, in its old place, or taken out for null."""
    line = (f"# {key} = " + values.str.replace_many(["\r", "\n"], [" "]) + "\n").fill_null("")
    marked = comments.str.replace_all(_comment_line(key), "\0").str.splitn("\0", 2).struct
    return (marked[0] + line + marked[1].str.replace_all("\0", "", literal=True).fill_null("")).alias(comments.name)


def without_items(items: pl.Series, keys: str) -> pl.Series:
    """MISC without the items whose key matches a regular expression."""
    rows = items.str.contains(rf"(?:{keys})=").arg_true()
    if rows.is_empty():
        return items
    rest = ("|" + items.gather(rows)).str.replace_all(rf"\|(?:{keys})=[^|]*", "").str.slice(1)
    return items.clone().scatter(rows, rest.replace("", "_"))


def with_item(items: pl.Series, key: str, values: pl.Series) -> pl.Series:
    """MISC with the item `key` set to each value, or taken out where the value is null or empty."""
    table = pl.DataFrame({"old": without_items(items, re.escape(key)), "value": values})
    old, new = pl.col("old"), f"{key}=" + pl.col("value").str.replace_many(_ESCAPES)
    joined = pl.when(old == "_").then(new).otherwise(old + "|" + new)
    return table.select(pl.when(pl.col("value") != "").then(joined).otherwise(old).alias(items.name)).to_series()
