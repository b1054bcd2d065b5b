"""The files of Praat, OTSoft, maxent.ot and their relatives."""
