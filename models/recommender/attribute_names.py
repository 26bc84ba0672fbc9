"""The attributes that explain a recommendation. The list is closed, so each is one that a shopper knows.

Each has a pattern for its spellings, in lower case and with hyphens as spaces: `v neck` matches "V-neckline".
"""


def _kinds(part: str, spelling: str, kinds: str) -> dict[str, str]:
    """Attributes of one part. In `kinds`, "round|rounded, v" names `round neck` and `v neck`.

    One word may come between, as in "square shaped neckline" or "long bell sleeves".
    """
    between = r"(?: (?!and |with |or |to |at |leg )\w+)??"
    return {
        f"{kind.split('|')[0]} {part}": f"(?:{kind})(?: length)?{between} ?(?:{spelling})"
        for kind in " ".join(kinds.split()).split(", ")
    }


def _same(words: str) -> dict[str, str]:
    """Attributes that are whole words. Each is named by its first spelling."""
    return {spellings.split("|")[0]: spellings for spellings in " ".join(words.split()).split(", ")}


ATTRIBUTES = (
    _kinds(
        "neck",
        "neck(?:line)?",
        """v|vee, round|rounded, crew, scoop|scooped, square, boat|bateau, cowl, roll|turtle|polo,
        high|mock|funnel, sweetheart, wrap|crossover, plunge|plunging""",
    )
    | _kinds(
        "sleeves",
        "sleeve[sd]?",
        """short, long|full, 3/4, elbow, cap|capped, bell|flared, puff|puffed|balloon|bishop,
        flutter|ruffled?, batwing|dolman|kimono, raglan""",
    )
    | _kinds(
        "waist",
        "waist(?:line|ed|band)?",
        """high, drop|dropped, elastic|elasticated|elasticized, defined|fitted|cinched|nipped, belted,
        tie, wrap, drawstring, shirred|smocked, paperbag|paper bag, seamless""",
    )
    | _kinds("skirt", "skirt", "pencil, pleated, flared|full|circle, straight, tiered, gathered, wrap")
    | _kinds("leg", "leg(?:s|ged)?", "wide, straight, slim|skinny, tapered, flared|flare|boot ?cut")
    | _kinds("hem", "hem(?:line)?s?", "curved|scoop|scooped|rounded, ruffle|ruffled, raw|frayed, swing")
    | _kinds("fit", "fit(?:ting|ted)?", "relaxed|loose|easy|roomy, slim|close|snug, tailored")
    | _kinds("cut", "cut|fit|shape|silhouette", "boxy|box, straight, fitted, bias")
    | _kinds("rise", "rise", "high, mid, low")
    | _kinds("collar", "collar", "shirt|point|pointed|spread, stand|mandarin|band, shawl, peter pan")
    | {
        "mini length": "mini",
        "knee length": "knee length",
        "midi length": "midi|calf length|mid calf",
        "maxi length": "maxi|(?:floor|ankle) length(?! (?:pant|trouser|jean))",
        "hip length": "hip length",
        "tunic length": "tunic",
        "cropped length": "cropped(?! sleeve)|crop (?:top|pant|tee)",
        "empire waist": "empire",
        "peplum hem": "peplum",
        "swing cut": "swing(?! hem)|trapeze",
        "oversized fit": "oversized?(?! (?:pocket|button|collar|cuff|lapel|bow|hood|sleeve))",
        "wrap style": "(?:faux|mock) wrap|wrap (?:style|dress|top|blouse|front|bodice|coat|jumpsuit)",
        "off the shoulder": "off (?:the )?shoulders?|bardot",
        "dropped shoulders": "drop(?:ped)? shoulders?",
        "spaghetti straps": "(?:spaghetti|shoestring|thin) straps?",
        "button front": "button (?:down|up|through|front)",
        "side splits": "side sp?lits?",
        "longer at the back": "longer (?:at )?(?:the )?back|high? low?",
        "fit and flare": "fit (?:and|n|&) flare",
        "shift cut": "shift",
        "sheath cut": "sheath",
        "lace": "lace(?! up)",
        "leather": "leather(?! (?:trim|patch|belt|button|detail))",
    }
    | _same(
        """a line, bodycon, sleeveless, strapless, halter neck|halter, keyhole, one shoulder,
        open back|backless, collarless, hooded|hood, lapels|lapel, double breasted, asymmetric|asymmetrical,
        draped|draping, ruching|ruched,
        ruffles|ruffled?|frill(?:s|ed)?, pleats|pleated|pleating, pockets, belt|sash,
        embroidery|embroidered, sequins|sequin(?:ed|ned)?, sheer, ribbed, quilted,
        stretch|stretchy, floral, striped|stripes?, spotted|spots?|polka dots?, gingham, checked|plaid|tartan,
        animal print|leopard|zebra, knit|knitted, jersey, linen, denim, silk, wool|merino, cashmere,
        velvet, chiffon, satin, crepe, tweed"""
    )
)
