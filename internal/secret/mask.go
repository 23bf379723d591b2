package secret

import (
	"regexp"
	"strings"
	"sync"

	"coco/internal/text"
)

const masked = "[masked]"

// hint is a pattern good enough to mask by, where a false alarm costs one word.
type hint struct {
	// Compiling a pattern costs more than the rest of a hook, so it waits for a text with one of these, in any case.
	cues    string
	pattern func() *regexp.Regexp // its first group is the secret
	// In prose, a word is only taken for a secret if it is this long and not just letters.
	shortest int
	// mayBeProse spares a word that is all small letters, as in "the --password flag".
	mayBeProse bool
}

var hints = sync.OnceValue(func() []hint {
	const (
		password  = `(?i)(?:password|passwd|passphrase|secret)`
		label     = `(?i)(?:password|passwd|passphrase|secret|token|api[_ -]?key|access[_-]?key|private[_-]?key|credentials?)(?:_key)?`
		labelCues = "pass secret token key credential"
		word      = `(?: *[:=] *| is | )([^\s"'(),]*\d[^\s"'(),]*)`
		// otherLabels are "password" and "key" as people write them in other languages, some with no space after.
		otherLabels = "密码|密碼|密钥|パスワード|비밀번호|пароль|contraseña|senha|passwort"
		asciiWord   = `([\w@#$%^&*!+=-]*\d[\w@#$%^&*!+=-]*)`
		// value is a shell word, unless it is a variable, a flag, a path or a placeholder.
		value = `("[^"$\n]+"|'[^'\n]+'|[^\s"'$<{\[(=/~.\x60\\-][^\s"';&|\x60\\]*)`
		// sameCommand is the rest of a command, up to a flag.
		sameCommand = `(?: +[^\s;&|]+){0,12}? +`
	)
	return []hint{
		{cues: "eyj", pattern: lazy(start + `(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,})`)},
		{cues: "://", pattern: lazy(`://[^/\s:@]*:([^/\s@]+)@`)},
		{cues: "bearer authorization", pattern: lazy(`(?i)\b(?:bearer|authorization: *(?:basic|token)) +([\w~+/-]*[\d._=-][\w.~+/=-]*[\w=])`), shortest: 12},
		{cues: labelCues, pattern: lazy(label + `\\?["']? *(?:=|: |":) *\\?["']([^"'\n]{3,}[^"'\n\\])\\?["']`)},
		{cues: labelCues, pattern: lazy(label + `=([^\s"'$=][^\s"'&]{3,})`)},
		{cues: "password identified", pattern: lazy(`(?i)\b(?:password|identified (?:with \w+ )?by) +\\?'([^'\s]{3,}[^'\s\\])\\?'`)}, // SQL
		{cues: "curl", pattern: lazy(`\bcurl\b[^\n]*? (?:-u|--user)[ =]?["']?[^\s:"']+:([^\s"'$][^\s"']*)`)},
		{cues: "pass secret", pattern: lazy(password + word), shortest: 7},
		{cues: labelCues, pattern: lazy(label + word), shortest: 12},
		{cues: labelCues, pattern: lazy(label + ` *[：是为はが] *` + asciiWord), shortest: 7},
		{cues: strings.ReplaceAll(otherLabels, "|", " "), pattern: lazy(`(?i)(?:` + otherLabels + `) *(?:[:：=是为は는]|es |é |est |ist )? *` + asciiWord), shortest: 7},

		// Addresses. A query's "key" may name a column, and its "code" a country, so the value must be long and hold a digit.
		{cues: "key= sig auth code= appid= pass= pwd= jwt= ticket= session", pattern: lazy(`(?i)(?:[?&]|&amp;|\\u0026)[\w.-]*(?:key|sig|signature|auth|authorization|code|appid|pass|pwd|jwt|ticket|session|sessionid)=([\w%.~+/=-]*\d[\w%.~+/=-]*[\w=])`), shortest: 12},
		{cues: "hooks.slack.com /api/webhooks/", pattern: lazy(`(?:hooks\.slack\.com/services/\w+/\w+|/api/webhooks/\d+)/([\w-]+)`), shortest: 20},
		{cues: ":aa", pattern: lazy(`\d{8,}:(AA[\w-]{30,})`)}, // a Telegram bot's

		// Flags. A short one means a password only to some programs.
		{cues: "mysql mariadb", pattern: lazy(`\b(?:mysql|mariadb)[a-z-]*` + sameCommand + `-p` + value)},
		{cues: "sshpass mongo cqlsh login", pattern: lazy(`(?:\b(?:sshpass|mongo(?:sh|dump|restore|export|import)?|cqlsh)|\b[a-z]+ login)` + sameCommand + `-p ?` + value), shortest: 4},
		{cues: "redis- valkey-", pattern: lazy(`\b(?:redis|valkey)-cli` + sameCommand + `-a +` + value)},
		{cues: "sqlcmd bcp zip ipmitool", pattern: lazy(`\b(?:sqlcmd|bcp|zip|unzip|ipmitool)` + sameCommand + `-P +` + value), shortest: 4},
		{cues: "sudo", pattern: lazy(`\b(?:echo|printf +\S*%s\S*) +` + value + ` *\| *sudo +(?:-\w+ +)*-\w*S`)},
		{cues: "ldap", pattern: lazy(`\bldap[a-z]+` + sameCommand + `-w +` + value)},
		{cues: "pass:", pattern: lazy(` -pass(?:in|out|word)? +pass:` + value)},
		{cues: "-pass -pwd storepass keypass", pattern: lazy(`(?:^|\s)--?(?:[a-z]+-)*(?:password|passwd|passphrase|pass|pwd|storepass|keypass)[ =]` + value), shortest: 4, mayBeProse: true},
		{cues: "-token -secret -api -access-key", pattern: lazy(`(?:^|\s)--(?:[a-z]+-)*(?:token|secret|api-?key|access-key|secret-key)[ =]` + value), shortest: 8, mayBeProse: true},

		// Variables. A key may be a column's or a cache's, so its value must look made up.
		{cues: "pass= pwd= pw=", pattern: lazy(`(?:\b|_)(?:PASS|PWD|PW|SSHPASS|PGPASS|_pass|_pwd|_pw|Pwd)=` + value), shortest: 4},
		{cues: "_pass _pw", pattern: lazy(`(?i)[a-z]_(?:pass|pwd|pw)["']? *(?:=|: ) *` + value), shortest: 6, mayBeProse: true},
		{cues: "_key _auth _pat token secret pass", pattern: lazy(`\b[A-Z][A-Z0-9_]*(?:_KEY|_AUTH|_PAT|TOKEN|SECRET|PASSWORD|_PASS)(?:_[A-Z0-9]+)?(?:=|: )["']?(\w*(?:\d\w*[a-z]|[a-z]\w*\d)[\w+/=-]*)`), shortest: 10},
	}
})

// Mask replaces each credential in a text.
func Mask(content string) string {
	for _, known := range kinds() {
		if text.Words(known.markers).AnyIn(content) {
			content = hint{pattern: known.pattern}.mask(content)
		}
	}
	lower := strings.ToLower(content)
	for _, likely := range hints() {
		if text.Words(likely.cues).AnyIn(lower) {
			content = likely.mask(content)
		}
	}
	return maskBareKeys(content)
}

func (h hint) mask(content string) string {
	var out strings.Builder
	copied := 0
	for _, match := range h.pattern().FindAllStringSubmatchIndex(content, -1) {
		found := content[match[2]:match[3]]
		isProse := h.mayBeProse && strings.Trim(found, "abcdefghijklmnopqrstuvwxyz_.,:)?-") == ""
		if len(found) >= h.shortest && !isProse {
			out.WriteString(content[copied:match[2]] + masked)
			copied = match[3]
		}
	}
	return out.String() + content[copied:]
}

// Shown is a text fit to show. It cleans first, as a control character in a
// credential would hide it from the mask.
func Shown(content string) string { return Mask(text.Clean(content)) }
