// Package secret recognises credentials, to keep them out of snapshots, commits
// and briefs. It prefers a miss to a false alarm on ordinary source code.
package secret

import (
	"bytes"
	"iter"
	"regexp"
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

// A token starts at the edge of a word, or after an escape in a JSON string or a URL.
const (
	escape = `\\[nrtbf]|\\u[0-9a-fA-F]{4}|%[0-9A-F]{2}`
	start  = `(?:\b|` + escape + `)`
	// longestEscape is also enough to reach the start of a token from a marker inside it.
	longestEscape = 8
)

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var kinds = sync.OnceValue(func() []kind {
	return []kind{
		{"a private key", "-----BEGIN", lazy(`(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:(?:\s|\\[rn])+[A-Za-z0-9+/]{4}|(?:[\s",]|\\+[rn])+[A-Za-z0-9+/\\]{40})(?s:.*?)(?:-----END [A-Z ]*-----|$))`)},
		{"an AWS key", "AKIA ASIA", lazy(start + `((?:AKIA|ASIA)[0-9A-Z]{16})\b`)},
		{"a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", lazy(start + `(gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{30,})`)},
		{"a GitLab token", "glpat-", lazy(start + `(glpat-[\w-]{20,})`)},
		{"a Slack token", "xox", lazy(start + `(xox[abprs]-[A-Za-z0-9-]{15,})`)},
		{"an API key", "sk-", lazy(`(?:^|[^\w-]|` + escape + `)(sk-(?:(?:ant|proj|svcacct|admin|or-v1)-[\w-]{20,}|[A-Za-z0-9]{20,}))`)},
		{"a Stripe key", "k_live_", lazy(start + `([sr]k_live_[A-Za-z0-9]{16,})`)},
		{"a Google API key", "AIza", lazy(start + `(AIza[\w-]{35})`)},
		{"an npm token", "npm_", lazy(start + `(npm_[A-Za-z0-9]{36})`)},
		{"a PyPI token", "pypi-AgE", lazy(start + `(pypi-AgE[\w-]{30,})`)},
		{"a Hugging Face token", "hf_", lazy(start + `(hf_[A-Za-z0-9]{34,})`)},
		{"an AWS secret", "aws_secret AWS_SECRET", lazy(`(?i)aws_secret_access_key\\*["']?\s*[:=]\s*\\*["']?([A-Za-z0-9/+]{40})`)},
	}
})

// identity is a credential without its layout. Only the start of a private key is read, and
// how much of it that is depends on the layout, so less is compared.
func identity(credential string) string {
	const compared = 240
	joined := withoutLayout(credential)
	return joined[:min(len(joined), compared)]
}

func withoutLayout(content string) string { return strings.Join(strings.Fields(content), "") }

// narrowed makes UTF-16 readable. Credentials are ASCII, which there only has zeros between.
func narrowed(content string) string {
	if strings.Count(content, "\x00") > len(content)/3 {
		return strings.ReplaceAll(strings.TrimPrefix(content, "\xff\xfe"), "\x00", "")
	}
	return strings.TrimPrefix(content, "\ufeff")
}

// tokensIn yields the kind and the text of each credential that is known by its form, in any file.
func tokensIn(content string) iter.Seq2[string, string] {
	return func(yield func(kind, credential string) bool) {
		for _, known := range kinds() {
			for marker := range strings.FieldsSeq(known.markers) {
				for _, credential := range known.at(marker, content) {
					if !yield(known.name, credential) {
						return
					}
				}
			}
		}
	}
}

// at returns the credentials that stand where a marker does.
func (k kind) at(marker, content string) (found []string) {
	const reach = 400 // past the longest credential, and into a key's body
	for from := 0; ; from += len(marker) {
		next := strings.Index(content[from:], marker)
		if next < 0 {
			return found
		}
		from += next
		begin := max(from-longestEscape, 0)
		match := k.pattern().FindStringSubmatchIndex(content[begin:min(from+reach, len(content))])
		if match == nil || begin+match[0] > from {
			continue // a later one has a marker of its own, and may be cut off here
		}
		if credential := content[begin+match[2] : begin+match[3]]; !isPlaceholder(credential) {
			found = append(found, credential)
		}
	}
}

func isPlaceholder(found string) bool {
	lower := strings.ToLower(found)
	return strings.Contains(lower, "xxxxxxxx") || strings.Contains(lower, "your") || strings.Contains(lower, "example")
}

// IsPrivateKey reports whether a file's first line opens a private key.
func IsPrivateKey(content []byte) bool {
	first, _, _ := bytes.Cut(content, []byte("\n"))
	return bytes.HasPrefix(first, []byte("-----BEGIN")) && bytes.Contains(first, []byte("PRIVATE KEY"))
}
