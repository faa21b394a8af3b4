const PLAIN = `
  abbrev abbrevboth add add1 add1f addf adler32sum ago all any atoi b32dec b32enc b64dec b64enc base bcrypt biggest
  buildCustomCert camelcase cat ceil clean coalesce concat contains date date_in_zone date_modify dateInZone
  decryptAES deepEqual default derivePassword dict dig dir div divf duration durationRound empty encryptAES env
  expandenv ext fail float64 floor genCA genCAWithKey genPrivateKey genSelfSignedCert genSelfSignedCertWithKey
  genSignedCert genSignedCertWithKey get getHostByName hasKey hasPrefix hasSuffix hello htmlDate htmlDateInZone
  htpasswd indent initials int int64 isAbs join kebabcase keys kindIs kindOf list lower max maxf min minf mod mul mulf
  must_date_modify nindent nospace now omit osBase osClean osDir osExt osIsAbs pick pluck plural quote randAlpha
  randAlphaNum randAscii randBytes randInt randNumeric regexQuoteMeta repeat replace round semver semverCompare seq set
  sha1sum sha256sum sha512sum shuffle snakecase sortAlpha split splitList splitn squote sub subf substr swapcase
  ternary title toDecimal toString toStrings trim trimAll trimPrefix trimSuffix trimall trunc tuple typeIs typeIsLike
  typeOf unixEpoch unset until untilStep untitle upper urlJoin urlParse uuidv4 values wrap wrapWith`;

/** Each of these has a twin that fails instead of giving nothing: `first` and `mustFirst`. */
const WITH_TWIN = `
  append chunk compact dateModify deepCopy first fromJson has initial last merge mergeOverwrite prepend push regexFind
  regexFindAll regexMatch regexReplaceAll regexReplaceAllLiteral regexSplit rest reverse slice toDate toJson
  toPrettyJson toRawJson uniq without`;

const namesIn = (text: string): string[] => text.trim().split(/\s+/);

/** The functions of Sprig 3. */
export const SPRIG_FUNCTIONS: ReadonlySet<string> = new Set([
  ...namesIn(PLAIN),
  ...namesIn(WITH_TWIN).flatMap((name) => [name, `must${name.charAt(0).toUpperCase()}${name.slice(1)}`]),
]);
