package secret

import (
	"slices"
	"strings"
	"unicode"

	"coco/internal/text"
)

// MaxSettingsBytes is more than any file of settings has.
const MaxSettingsBytes = 256 << 10

// setting is a value and what a line calls it.
type setting struct{ key, value string }

var (
	assignment  = lazy(`^(?:(?:export|set|setenv) +|- +|\$env:)?["']?([\w./@:-]*?\w)["']?\s*(?:(=)|:\s)\s*(.*)$`)
	pgpassLine  = lazy(`^[\w.*/-]+:(?:\d{4,5}|\*):[\w*-]+:[\w.@*-]+:(\S+)$`)
	netrcEntry  = lazy(`^(?:machine|default|login|password)\s`)
	netrcSecret = lazy(`\bpassword\s+(\S+)`)
	urlLogin    = lazy(`://([^/\s:@]*):([^/\s@]+)@`)
)

// settingsIn reads the lines that set something, comments included, as an old password is often left in one.
func settingsIn(content string) (settings []setting) {
	if strings.Contains(content, "\x00") {
		return nil
	}
	for line := range strings.Lines(content) {
		found, _ := settingsOn(strings.TrimLeft(strings.TrimSpace(line), "#; "))
		settings = append(settings, found...)
	}
	return settings
}

// isOnlySettings recognises the form of .env, .npmrc, .pgpass and their like, which have nothing else but comments and headings.
func isOnlySettings(content string) bool {
	for line := range strings.Lines(content) {
		line = strings.TrimSpace(line)
		if line == "" || text.HasAnyPrefix(line, "#", ";", "[") {
			continue
		}
		if _, isPlain := settingsOn(line); !isPlain {
			return false
		}
	}
	return true
}

func settingsOn(line string) (found []setting, isPlain bool) {
	for _, login := range urlLogin().FindAllStringSubmatch(line, -1) {
		if login[1] != login[2] { // shop:shop is a default
			found = append(found, setting{"password", login[2]})
		}
	}
	if match := pgpassLine().FindStringSubmatch(line); match != nil {
		return append(found, setting{"password", match[1]}), true
	}
	if match := assignment().FindStringSubmatch(line); match != nil {
		return append(found, setting{match[1], unquoted(match[3])}), match[2] == "="
	}
	if netrcEntry().MatchString(line) {
		if match := netrcSecret().FindStringSubmatch(line); match != nil {
			found = append(found, setting{"password", match[1]})
		}
		return found, true
	}
	if fields := strings.Fields(line); len(fields) == 2 && strings.Contains(fields[0], "_auth") { // as in .yarnrc
		return append(found, setting{unquoted(fields[0]), unquoted(fields[1])}), true
	}
	return found, found != nil && !strings.Contains(line, " ")
}

// unquoted drops the quotes round a value, and any comment after it.
func unquoted(value string) string {
	if text.HasAnyPrefix(value, `"`, "'") {
		inside, _, _ := strings.Cut(value[1:], value[:1])
		return inside
	}
	value, _, _ = strings.Cut(value, " #")
	return strings.TrimRight(value, ",; \t")
}

// likeness is how much a setting looks like a real password.
type likeness int

const (
	// harmless is a placeholder, a well-known default, a reference, or no password at all.
	harmless likeness = iota
	// unlabelled looks drawn at random, and its key does not say what it is.
	unlabelled
	// word is a password of small letters, such as a project's name.
	word
	// chosen is a password with a digit, a capital or a sign.
	chosen
	// random is a password that looks drawn at random.
	random
)

func (s setting) likeness() likeness {
	const (
		shortest             = 6
		shortForm text.Words = "pass pwd pw"
		public    text.Words = "public publishable anon site id sha hash version"
	)
	words := keyWords(s.key)
	if len(words) == 0 || len(s.value) < shortest || isReference(s.value) {
		return harmless
	}
	last := words[len(words)-1]
	isPassword := shortForm.Has(last) || text.HasAnySuffix(last, "password", "passwd", "passphrase", "pgpass", "sshpass")
	isToken := text.HasAnySuffix(last, "secret", "token", "apikey", "credential", "credentials")
	isKey := (last == "key" && len(words) > 1) || last == "auth" || slices.Contains(words, "secret") || slices.Contains(words, "password")
	switch {
	case public.Has(last), public.HasAny(words) && !isPassword, isPlaceholder(s.value):
		return harmless
	case (isPassword || isToken || isKey) && (looksRandom(s.value) || isLongHex(s.value)):
		return random
	case looksRandom(s.value) && !strings.ContainsAny(s.value, " :"):
		return unlabelled
	case !isPassword && !isToken, isStandIn(s.value):
		return harmless
	case isToken && (strings.ContainsAny(s.value, " /") || !strings.ContainsFunc(s.value, text.IsDigit)):
		return harmless // the name of a secret that is kept elsewhere
	case strings.Trim(s.value, "abcdefghijklmnopqrstuvwxyz_- ") == "":
		return word
	default:
		return chosen
	}
}

// keyWords splits DB_PASSWORD and //registry/:_authToken alike.
func keyWords(key string) []string {
	key = key[strings.LastIndexByte(key, ':')+1:]
	var spaced strings.Builder
	before := ' '
	for _, r := range key {
		if unicode.IsUpper(r) && unicode.IsLower(before) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		before = r
	}
	return strings.FieldsFunc(spaced.String(), isNoLetter)
}

func isNoLetter(r rune) bool { return !unicode.IsLetter(r) }

// isReference recognises a value that says where to find the real one.
func isReference(value string) bool {
	return text.HasAnyPrefix(value, "$", "`", "<", "{", "[", "%", "/", "./", "../", "~/", "var.", "ENC[", "encrypted:", "ssh-") ||
		text.ContainsAny(value, "://", "${", "$(", "{{") || strings.HasSuffix(value, ")")
}

// isStandIn recognises what templates and local databases have in place of a password.
func isStandIn(value string) bool {
	const standIns text.Words = "password passwd pass pwd secret token key changeme changeit change replace replaceme todo tbd fixme here insert enter " +
		"placeholder dummy fake sample redacted test testing dev development local localhost demo default none null false empty unset required optional " +
		"postgres postgresql mysql mariadb redis mongo root admin guest user minioadmin mypassword mysecret mysecretpassword supersecret " +
		"devpassword devpass testpassword testpass rootpassword foo foobar abc xxx xxxx xxxxx xxxxxx"
	words := strings.FieldsFunc(strings.ToLower(value), isNoLetter)
	if len(words) == 0 {
		return strings.HasPrefix(value, "1234") || strings.Trim(value, value[:1]) == ""
	}
	return standIns.HasAny(words)
}

// looksRandom is isRandom for a value that is known to be one, where a shorter run will do.
func looksRandom(value string) bool {
	const shortestRun, fewestPieces = 10, 5
	joined := strings.Map(func(r rune) rune {
		if strings.ContainsRune("!@#$%^&*+", r) {
			return -1
		}
		return r
	}, value)
	return slices.ContainsFunc(strings.FieldsFunc(joined, isOutsideRun), func(run string) bool {
		pieces, _ := piecesOf(run)
		return len(run) >= shortestRun && pieces >= fewestPieces && len(run) < 3*pieces && strings.Trim(run, hexDigits) != ""
	})
}

// isLongHex takes in a UUID, and spares a row of digits that someone typed.
func isLongHex(value string) bool {
	const shortest = 20
	digits := strings.ReplaceAll(value, "-", "")
	return len(digits) >= shortest && strings.Trim(digits, hexDigits) == "" && !text.ContainsAny(digits, "123456", "000000", strings.Repeat(digits[:1], 6))
}
