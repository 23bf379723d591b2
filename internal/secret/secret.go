// Package secret recognises credentials, to keep them out of snapshots, commits
// and briefs. It prefers a miss to a false alarm on ordinary source code.
package secret

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// kind is one form of credential. The pattern runs only on the lines that hold
// a marker, as regular expressions over whole files are slow.
type kind struct {
	name    string
	markers string                // separated by spaces
	pattern func() *regexp.Regexp // its first group is the secret
}

var kinds = sync.OnceValue(func() []kind {
	lazy := func(pattern string) func() *regexp.Regexp {
		return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	}
	return []kind{
		{"a private key", "-----BEGIN", lazy(`(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:\s|\\[rn])+[A-Za-z0-9+/]{4}(?s:.*?)(?:-----END [A-Z ]*-----|$))`)},
		{"an AWS key", "AKIA ASIA", lazy(`\b((?:AKIA|ASIA)[0-9A-Z]{16})\b`)},
		{"a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", lazy(`\b(gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{30,})`)},
		{"a GitLab token", "glpat-", lazy(`\b(glpat-[\w-]{20,})`)},
		{"a Slack token", "xox", lazy(`\b(xox[abprs]-[A-Za-z0-9-]{15,})`)},
		{"an API key", "sk-", lazy(`(?:^|[^\w-])(sk-(?:(?:ant|proj|svcacct|admin|or-v1)-[\w-]{20,}|[A-Za-z0-9]{20,}))`)},
		{"a Stripe key", "k_live_", lazy(`\b([sr]k_live_[A-Za-z0-9]{16,})`)},
		{"a Google API key", "AIza", lazy(`\b(AIza[\w-]{35})`)},
		{"an npm token", "npm_", lazy(`\b(npm_[A-Za-z0-9]{36})`)},
		{"a PyPI token", "pypi-AgE", lazy(`\b(pypi-AgE[\w-]{30,})`)},
		{"a Hugging Face token", "hf_", lazy(`\b(hf_[A-Za-z0-9]{34,})`)},
		{"an AWS secret", "aws_secret AWS_SECRET", lazy(`(?i)aws_secret_access_key["']?\s*[:=]\s*["']?([A-Za-z0-9/+]{40})`)},
	}
})

// InContent names the kind of credential that a file holds, or returns "".
func InContent(content string) string {
	const reach = 400 // past the longest credential, and into a key's body
	for _, known := range kinds() {
		for marker := range strings.FieldsSeq(known.markers) {
			for from := 0; ; {
				at := strings.Index(content[from:], marker)
				if at < 0 {
					break
				}
				at += from
				match := known.pattern().FindStringSubmatch(content[max(at-2, 0):min(at+reach, len(content))])
				if match != nil && !isPlaceholder(match[1]) {
					return known.name
				}
				from = at + len(marker)
			}
		}
	}
	return ""
}

func isPlaceholder(found string) bool {
	lower := strings.ToLower(found)
	return strings.Contains(lower, "xxxxxxxx") || strings.Contains(lower, "your") || strings.Contains(lower, "example")
}

// InName reports whether a file is of a kind that holds credentials.
func InName(file string) bool {
	file = strings.ToLower(file)
	name, extension := path.Base(file), path.Ext(file)
	for _, word := range strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '-' || r == '_' }) {
		if slices.Contains([]string{"example", "sample", "template", "dist", "defaults", "tmpl", "tpl", "pub", "public", "schema"}, word) {
			return false
		}
	}
	stem := strings.TrimSuffix(name, extension)
	isData := slices.Contains([]string{"", ".json", ".yaml", ".yml", ".toml", ".ini", ".txt", ".tfvars"}, extension)
	isCode := slices.Contains([]string{".go", ".js", ".mjs", ".ts", ".py", ".md"}, extension)
	switch {
	case extension == ".env", len(name) > 4 && slices.Contains([]string{".env.", ".env-", ".env_"}, name[:5]) && !isCode, strings.HasSuffix(name, ".tfstate.backup"):
		return true
	case isData && (stem == "credentials" || stem == "secrets" || strings.HasPrefix(stem, "client_secret")):
		return true
	case extension == "" && slices.ContainsFunc([]string{"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"}, func(key string) bool { return strings.HasPrefix(name, key) }):
		return true
	}
	return slices.Contains([]string{".pem", ".key", ".p12", ".pfx", ".p8", ".jks", ".keystore", ".kdbx", ".ppk", ".tfstate"}, extension) ||
		slices.Contains([]string{".netrc", "_netrc", ".pgpass", ".pypirc", ".htpasswd", ".git-credentials", "kubeconfig", ".dev.vars"}, name)
}
