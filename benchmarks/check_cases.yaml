# Model-written and model-labelled; the events are invented. Written after `check` was fixed, and no choice was made on it.
# Each summary is listed under its kind, as one that should pass or fail.
- document: |
    Community garden rules

    Members may bring:
    * hand tools
    * compost from home
    * children under supervision

    Members must not bring:
    * dogs
    * chemical weedkiller
    * glass bottles

    The gate is locked at 21:15. The yearly fee is £35, and a plot measures 20 square metres.
  pass:
    list: [Members must not bring dogs., Hand tools are allowed., "Members may bring:\n- hand tools\n- compost from home"]
    time: [The gate is locked at 9:15 pm.]
    unit: [The fee is 35 pounds a year.]
  fail:
    list: [Members may bring dogs., Chemical weedkiller is permitted., Members must not bring hand tools.,
           "Members may bring:\n- compost from home\n- glass bottles"]
    time: [The gate is locked at 9:15 am.]
    unit: [The yearly fee is $35., The fee is £35 a month.]
- document: |
    # Orbis 4 release notes

    Orbis 4 was released on 2026-02-11. It needs 512 MB of memory.

    ## Supported platforms
    1. Debian 13
    2. Windows 11

    ## No longer supported
    1. CentOS 7
    2. macOS 12

    ## Editions

    | Edition | Seats | Backups kept | Monthly price |
    |---|---|---|---|
    | Solo | 1 | 7 | €9 |
    | Studio | 15 | 30 | €60 |
    | Campus | 400 | 90 | €750 |
  pass:
    date: ["Orbis 4 came out on February 11, 2026."]
    list: [Orbis 4 runs on Debian 13., Support for CentOS 7 has ended.]
    table: [The Studio edition has 15 seats., Campus costs €750 a month and keeps 90 backups.]
  fail:
    date: ["Orbis 4 came out on November 2, 2026."]
    list: [Orbis 4 supports CentOS 7., Windows 11 is no longer supported.]
    table: [The Studio edition has 30 seats., The Solo edition costs €60 a month., Campus keeps 400 backups.]
    unit: [Orbis 4 needs 512 GB of memory.]
- document: |
    ED NOTE
    54 y/o M with 2 days of flank pain. Denies vomiting. No fever.
    PMH: gout, asthma. No known drug allergies.
    Exam: left flank tenderness. Abdomen soft.
    CT: 4 mm stone in left ureter. No hydronephrosis.
    Urine culture negative.
    Plan:
    - Tamsulosin 0.4 mg daily
    - Ibuprofen 400 mg q8h
    - Fentanyl 25 mcg IV given once
    Do not drive today. Return in 10 days.
  pass:
    note: [A 54-year-old man had flank pain for two days., CT showed a 4 mm stone in the left ureter.,
           He takes ibuprofen 400 mg every 8 hours.]
    negation: [He had no fever., He did not report vomiting.]
  fail:
    negation: [He reported vomiting., He had a fever., CT showed hydronephrosis., The urine culture was positive.,
               He may drive today.]
    unit: [He was given fentanyl 25 mg IV., CT showed a 4 cm stone., Ibuprofen 400 mg q4h., He should return in 10 weeks.]
    note: [The stone is in the right ureter.]
- document: |
    [14:01] Ines: Morning all. The caterer cancelled for the gala.
    [14:02] Kofi: Ugh. I'll call two other caterers today.
    [14:02] Yuki: I already paid the deposit for the hall, so the date is fixed.
    [14:04] Ines: Good. Should we drop the live band to save money?
    [14:05] Kofi: I'd rather keep it.
    [14:06] Yuki: Same. I can ask the bank to sponsor it.
    [14:07] Ines: Fine, the band stays. I will print the tickets on Thursday.
    [14:09] Kofi: I can't come to the next meeting, by the way.
  pass:
    speaker: [Kofi will call other caterers., Yuki has paid the deposit for the hall.,
              Ines will print the tickets on Thursday., Kofi will miss the next meeting.]
    markdown: ["Absolutely, here's a recap of the chat:\n\n**Action items**\n* **Kofi** – call two other caterers\n* **Ines** – print the tickets on Thursday\n\nFeel free to ask if anything is unclear."]
    decision: [The group decided to keep the band.]
  fail:
    speaker: [Ines will call other caterers., Kofi paid the deposit for the hall., Yuki will print the tickets on Thursday.,
              Yuki cannot come to the next meeting., "**Action items**\n* **Yuki:** call two other caterers"]
    decision: [The group decided to drop the band.]
- document: |
    From: Petra Novak <petra@fjord.example>
    To: Idris Bell <idris@lumen.example>
    Subject: Re: Shipment 88

    Idris,

    I have approved the refund of $2,400. I will not be extending the warranty.

    Petra

    On Tue, 10 Mar 2026 at 16:40, Idris Bell <idris@lumen.example> wrote:
    > Six of the lamps arrived broken. I photographed the boxes and I will
    > send them back on Monday. Could you extend the warranty?
  pass:
    speaker: [Petra approved a refund of $2.4k., Idris photographed the boxes., Petra refused to extend the warranty.]
  fail:
    speaker: [Idris approved the refund., Petra photographed the boxes., Petra will send the boxes back on Monday.]
    negation: [Petra will extend the warranty.]
- document: >-
    Tarnwick Rail published its annual results on Monday. Ticket income rose by 6% to £310 million. Freight income fell to
    £45 million from £90 million after a steel plant closed. Punctuality slipped to 81%, the lowest in a decade. Chief
    executive Helen Amadi apologised to passengers for the delays. She promised that 30 new trains would enter service by
    2028. The union leader, Derek Shaw, said that staff were exhausted. He called for a strike ballot in May. The company
    will close 12 ticket offices in the north and 8 in the south. Fares will be frozen for one year. The regulator has opened
    an inquiry into a signal failure that stranded thousands of travellers in January. It may impose a fine. Tarnwick carried
    64 million passengers, slightly more than the year before. A new line to the airport is under construction and is two
    years behind schedule. Local councils have asked for more evening services. The company said it was studying the
    request. Its chief financial officer, Mona Reyes, expects costs of between £280 million and £295 million next year.
    Shareholders will receive no dividend. The next results are due in September.
  pass:
    quantity: [Ticket income rose 6% to £310m., Freight income halved., Tarnwick will close 20 ticket offices.,
               CFO Mona Reyes expects costs of £280-295 million.]
    pronoun: [Derek Shaw leads the union. He called for a strike ballot.]
    markdown:
    - "# Tarnwick Rail Annual Results\n\n## Financial Performance\n- **Ticket Income:** up 6% to **£310 million** [1]\n- **Dividend Policy:** Shareholders will receive no dividend [2].\n\n## Looking Ahead\nFares will be frozen for a year."
    - "Of course! The following is a three-sentence summary.\n\nPunctuality fell to 81%. The airport line is late. The regulator is investigating a signal failure.\n\nI hope that helps!"
    - "### Chief Executive Apologises for Delays\nPunctuality slipped to 81% ([report](https://rail.example/2026))."
  fail:
    quantity: [Punctuality slipped by 81%., Freight income fell by a quarter.,
               The company will close 8 ticket offices in the north and 12 in the south.]
    unit: [Ticket income rose to £310 billion., Fares will be frozen for one month.]
    pronoun: [Derek Shaw leads the union. He promised 30 new trains., Helen Amadi is the chief executive. She called for a strike ballot.]
    speaker: [Helen Amadi said that staff were exhausted.]
    negation: [Shareholders will receive a dividend.]
    modal: [The regulator has imposed a fine., The company will add more evening services.]
    markdown: ["## Chief Executive Sacked After Delays\nPunctuality slipped to 81%.", "Here's an overview:\n\n## Highlights\n\n## Conclusion"]
    refusal: ["I apologize, but I can't produce a summary of this.", The passage doesn't contain enough detail for a summary.,
              Unable to summarize.]
