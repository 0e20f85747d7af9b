"""Model-written texts that tokenizers tend to get wrong."""

AWKWARD_TEXTS = [
    "The parcel arrived two days late, and nobody answered the phone.",
    "Café déjà vu: naïve Ångström, Straße, İstanbul, ǅungla, ΟΔΥΣΣΕΥΣ",
    "cafe\u0301 in two parts, a\u0323\u0307 and a\u0307\u0323, Z\u0351\u036b\u0343a\u0300\u0316lgo",
    "Loved it 😍😍 👍🏽 👨\u200d👩\u200d👧 🇫🇷🇩🇪 1\ufe0f\u20e3 🫠",
    "送货很快，但是包装破了。𠮷野家で食べました。ｶﾞｷﾞｸﾞ 배송이 빨라요 \u1112\u1161\u11ab",
    "الخدمة مُمْتَازَة ﷺ והשירות הָיָה טוב",
    "บริการดีมาก น้ำ सेवा बहुत अच्छी थी क्षत्रिय Доставка задержалась",
    "bell\x07 null\x00byte esc\x1b[31m del\x7f next\x85line soft\xadhyphen zero\u200bwidth \ufeffmark \ufffd",
    "tab\tline\r\nfeed\x0bform\x0cfeed\xa0hard\u2003wide\u3000ideographic\u2028separator",
    "  spaces   before,  between and after  ",
    "\x1cfile and unit separators\x1f",
    "a" * 100 + " " + "b" * 101 + " " + "é" * 100,
    "pneumonoultramicroscopicsilicovolcanoconiosis Donaudampfschifffahrtsgesellschaftskapitän",
    "don't—won’t… «quoted» $5.99+tax #1 @you a_b ##ing 50% ^~|`",
    "ﬁne Ｆｕｌｌ width ① ½ x² ™ ㍿ 𝐛𝐨𝐥𝐝",
    "[CLS] spelt [MASK] out[SEP] [mask] [PAD] <s> <mask> in <pad> text</s> <UNK> <unk>",
    "▁marks ▁▁ of▁words▁",
    "https://example.org/a?b=c&d=e someone@example.org",
    "?",
]
