"""Names that stand for one another."""

_GROUPS = """
us/usa/america/american/americans/united states, uk/britain/british/briton/britons/united kingdom, england/english,
scotland/scottish/scots, wales/welsh, ireland/irish, france/french, spain/spanish, netherlands/holland/dutch,
denmark/danish, sweden/swedish, poland/polish, finland/finnish, norway/norwegian, greece/greek, switzerland/swiss,
portugal/portuguese, turkey/turkish, belgium/belgian, thailand/thai, philippines/filipino, lebanon/lebanese,
afghanistan/afghan, europe/european, asia/asian, somalia/somali, olympics/olympic/olympian,
tv/television, covid/coronavirus, ai/artificial intelligence, pr/public relations, hr/human resources,
ceo/chief executive, cfo/chief financial officer/finance chief/finance director/financial chief,
coo/chief operating officer/operations chief, cto/chief technology officer/technology chief, vp/vice president,
mp/mps/member of parliament/members of parliament, fy/fiscal year/fiscal/financial year, eps/per share,
yoy/year over year/year on year/year earlier/year ago/last year/prior year/previous year,
qoq/quarter over quarter/quarter on quarter/previous quarter/prior quarter/last quarter/sequentially,
usd/dollar/dollars, eur/euro/euros, gbp/pounds/sterling,
iv/intravenous/intravenously, po/oral/orally/by mouth, prn/as needed, er/ed/emergency room/emergency department,
bp/blood pressure, hr/heart rate, ii/two, iii/three,
jan/january, feb/february, apr/april, jun/june, jul/july, aug/august, sep/sept/september,
oct/october, nov/november, dec/december, mon/monday, tue/tues/tuesday, thu/thurs/thursday, fri/friday,
sen/senator, rep/representative/congressman/congresswoman, gov/governor, gen/general, sgt/sergeant, lt/lieutenant,
col/colonel, capt/captain, rev/reverend, blvd/boulevard, ave/avenue, rd/road, mt/mount, dept/department,
corp/corporation, inc/incorporated, ltd/limited
"""
SYNONYMS = [group.strip().split("/") for group in _GROUPS.split(",")]

# These count only as they are written: "in", "or" and "sat" are no names.
_CODES = """
AL alabama, AK alaska, AZ arizona, AR arkansas, CA california, CO colorado, CT connecticut, DE delaware, FL florida,
GA georgia, HI hawaii, ID idaho, IL illinois, IN indiana, IA iowa, KS kansas, KY kentucky, LA louisiana, ME maine,
MD maryland, MA massachusetts, MI michigan, MN minnesota, MS mississippi, MO missouri, MT montana, NE nebraska,
NV nevada, OH ohio, OK oklahoma, OR oregon, PA pennsylvania, TN tennessee, TX texas, UT utah, VT vermont, VA virginia,
WA washington, WI wisconsin, WY wyoming, Wed wednesday, Sat saturday, Sun sunday, Mar march
"""
CODES = dict(map(str.split, _CODES.split(",")))
