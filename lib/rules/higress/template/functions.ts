/** Go's built-in functions, Sprig 3.3.0 without `env` and `expandenv`, and Higress's three, by how many arguments they take. */
const BY_ARITY: readonly (readonly [least: number, most: number, names: string])[] = [
  [0, 0, 'getRealIP getSocketIP hello now uuidv4'],
  [
    1,
    1,
    `add1 add1f adler32sum ago atoi b32dec b32enc b64dec b64enc base bcrypt camelcase ceil clean compact deepCopy dir
    duration durationRound empty ext fail first float64 floor fromJson genPrivateKey getHostByName gjson html htmlDate
    initial initials int int64 isAbs js kebabcase kindOf last len lower mustCompact mustDeepCopy mustFirst mustFromJson
    mustInitial mustLast mustRest mustReverse mustToJson mustToPrettyJson mustToRawJson mustUniq nospace not osBase
    osClean osDir osExt osIsAbs randAlpha randAlphaNum randAscii randBytes randNumeric regexQuoteMeta rest reverse semver
    sha1sum sha256sum sha512sum shuffle snakecase sortAlpha swapcase title toDecimal toJson toPrettyJson toRawJson
    toString toStrings trim typeOf uniq unixEpoch until untitle upper urlJoin urlParse urlquery values`,
  ],
  [
    2,
    2,
    `abbrev append buildCustomCert chunk contains date dateModify date_modify decryptAES deepEqual div encryptAES genCA
    get has hasKey hasPrefix hasSuffix htmlDateInZone htpasswd indent join kindIs mod mustAppend mustChunk
    mustDateModify mustHas mustPrepend mustPush mustRegexFind mustRegexMatch mustToDate must_date_modify nindent prepend
    push randInt regexFind regexMatch repeat semverCompare split splitList sub toDate trimAll trimPrefix trimSuffix
    trimall trunc typeIs typeIsLike unset wrap`,
  ],
  [
    3,
    3,
    `abbrevboth dateInZone date_in_zone genCAWithKey mustRegexFindAll mustRegexReplaceAll mustRegexReplaceAllLiteral
    mustRegexSplit plural regexFindAll regexReplaceAll regexReplaceAllLiteral regexSplit replace set splitn substr
    ternary untilStep wrapWith`,
  ],
  [4, 4, 'genSelfSignedCert'],
  [5, 5, 'derivePassword genSelfSignedCertWithKey genSignedCert'],
  [6, 6, 'genSignedCertWithKey'],
  [0, Infinity, 'add addf all any cat coalesce concat dict keys list print println quote seq squote tuple'],
  [
    1,
    Infinity,
    `and biggest call default divf max maxf merge mergeOverwrite min minf mul mulf mustMerge mustMergeOverwrite
    mustSlice mustWithout omit or pick pluck printf slice subf without`,
  ],
  [2, Infinity, 'eq ge gt index le lt ne round'],
  [3, Infinity, 'dig'],
]

export const FUNCTIONS: ReadonlyMap<string, { least: number; most: number }> = new Map(
  BY_ARITY.flatMap(([least, most, names]) => names.split(/\s+/).map((name) => [name, { least, most }] as const)),
)

/** Higress evaluates these itself, from their written arguments alone, so a piped value never reaches them. */
export const DEAF_TO_PIPES: ReadonlySet<string> = new Set(
  'and eq ge gjson gt html index js le len lt ne not or print println urlquery'.split(' '),
)

export const JSON_ENCODERS: ReadonlySet<string> = new Set(
  'toJson toPrettyJson toRawJson mustToJson mustToPrettyJson mustToRawJson'.split(' '),
)
