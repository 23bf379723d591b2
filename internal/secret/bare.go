package secret

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"coco/internal/text"
)

// A bare key has no label and no known prefix. It is known only by looking drawn at random.
const (
	shortestBareKey = 20
	// shortestRandomRun is how many letters and digits in a row it takes to tell chance from a name.
	shortestRandomRun = 16
	hexDigits         = "0123456789abcdefABCDEF"
)

// maskBareKeys masks the words that look like keys. Hexadecimal is nearly always
// a hash, unless it is all that was written and has not the length of a commit's.
func maskBareKeys(content string) string {
	if whole := strings.TrimSpace(content); isHexKey(whole) {
		return strings.Replace(content, whole, masked, 1)
	}
	var keys []string
	for word := range strings.FieldsFuncSeq(content, isOutsideKey) {
		if word = strings.TrimRight(word, "."); isBareKey(word) {
			keys = append(keys, word, masked)
		}
	}
	if keys == nil {
		return content
	}
	return strings.NewReplacer(keys...).Replace(content)
}

func isHexKey(word string) bool {
	const shortest, sha1, sha256 = 32, 40, 64
	if len(word) < shortest || strings.Trim(word, hexDigits) != "" {
		return false
	}
	return len(word) != sha1 && len(word) != sha256
}

func isOutsideKey(r rune) bool { return isOutsideRun(r) && !strings.ContainsRune("._-+/=", r) }

func isOutsideRun(r rune) bool { return r > unicode.MaxASCII || !text.IsWordPart(r) }

func isBareKey(word string) bool {
	if len(word) < shortestBareKey || isPath(word) {
		return false
	}
	if text.HasAnyPrefix(word, "toolu_", "call_", "msg_", "req_") {
		return false // the ids of the model's own API
	}
	return slices.ContainsFunc(strings.FieldsFunc(word, isOutsideRun), isRandom)
}

// isPath recognises a file or an address. Base64 has slashes too, but no dots.
func isPath(word string) bool {
	const longestExtension = len(".jsonl")
	if extension := path.Ext(word); extension != "" {
		return len(extension) <= longestExtension || strings.Contains(word, "/")
	}
	return word[0] == '/'
}

// isRandom tells chance from a name by how often digits, small letters and capitals
// take turns: about every second character, where a name has a word between changes.
//
//	Qm 7 Xv T 2 p Lk 9 Rw Z 4 c      Test UTF 8 To Base 64
func isRandom(run string) bool {
	if len(run) < shortestRandomRun || strings.Trim(run, hexDigits) == "" {
		return false
	}
	pieces, numbers := piecesOf(run)
	return numbers > 0 && len(run) < 3*pieces
}

// piecesOf counts the words and numbers in a run, and the numbers alone.
func piecesOf(run string) (pieces, numbers int) {
	before := ' '
	for _, r := range run {
		switch {
		case unicode.IsDigit(r) && !unicode.IsDigit(before):
			numbers++
			pieces++
		case unicode.IsUpper(r) && !unicode.IsUpper(before), unicode.IsLower(r) && !unicode.IsLetter(before):
			pieces++
		}
		before = r
	}
	return pieces, numbers
}

// InReply masks a reply of one word to a message that asked for a credential,
// whatever its form. Any other reply comes back as it is.
func InReply(asked, reply string) string {
	const (
		shortest = 8
		closing  = 400 // where a message puts its request
	)
	word := strings.Trim(reply, " \t\r\n`'\"")
	if len(word) < shortest || strings.ContainsFunc(word, isBeyondPassword) {
		return reply
	}
	if isPath(word) || !strings.ContainsFunc(word, text.IsDigit) {
		return reply
	}
	if namesCredential(asked[max(len(asked)-closing, 0):]) {
		return masked
	}
	return reply
}

func isBeyondPassword(r rune) bool { return r <= ' ' || r > '~' }

func namesCredential(message string) bool {
	const (
		english text.Words = "key keys apikey token tokens password passphrase secret credential credentials"
		others  text.Words = "密码 密碼 密钥 金鑰 令牌 パスワード キー トークン 비밀번호 토큰 пароль ключ токен contraseña clave senha chave passwort schlüssel clé"
	)
	return english.HasAny(text.LatinWords(message)) || others.AnyIn(strings.ToLower(message))
}
