"""The English words that name nothing."""

_WORDS = """
a about above according across additionally after again against all almost along already also although among an and
another any are around as at be because been before being below besides between both but by can could despite did do
does down during each either even every few finally for from further furthermore had has have having he her here hers
him his how however i if in instead into is it its just later least less many may me meanwhile might more moreover most
much must my nearly neither nevertheless no nor not now of off on once one only or other others our out over overall
per several she should since so some still such than that the their them then there therefore these they this those
though through throughout thus to too under unless until up upon very was we were what when where whereas whether which
while who whom whose why will with within without would yet you your
"""
FUNCTION_WORDS = frozenset(_WORDS.split())
