package secret

import (
	"path"
	"slices"
	"strings"
)

func isOneOf(word, words string) bool {
	for known := range strings.FieldsSeq(words) {
		if known == word {
			return true
		}
	}
	return false
}

// InName reports whether a file is of a kind that holds credentials, or is a copy of one.
func InName(file string) bool {
	name := originalName(strings.ToLower(path.Base(file)))
	extension := path.Ext(name)
	if isHarmless(name) {
		return false
	}
	switch {
	case extension == ".env", len(name) > 4 && isOneOf(name[:5], ".env. .env- .env_") && !isCode(extension):
		return true
	case isSecretData(name):
		return true
	case extension == "" && slices.ContainsFunc([]string{"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"}, func(key string) bool { return strings.HasPrefix(name, key) }):
		return true
	}
	return isOneOf(extension, ".pem .key .p12 .pfx .p8 .jks .keystore .kdbx .ppk .tfstate") ||
		isOneOf(name, ".netrc _netrc .pgpass .pypirc .htpasswd .git-credentials kubeconfig .dev.vars .vault-token .my.cnf .s3cfg") ||
		strings.HasPrefix(name, ".dev.vars.") || strings.HasPrefix(name, ".envrc.local")
}

func isCode(extension string) bool { return isOneOf(extension, ".go .js .cjs .mjs .ts .py .md .html") }

// isVariant recognises a word that tells one file of settings from another.
func isVariant(word string) bool {
	return isOneOf(word, "prod production stage staging dev development local live qa uat auto app my db aws gcp google azure firebase old new backup")
}

// originalName strips what editors, file managers and people add to the name of a copy.
func originalName(name string) string {
	for {
		stripped := strings.Trim(name, "~#")
		extension := path.Ext(stripped)
		if extension == ".swp" || extension == ".swo" { // vim also hides the name
			stripped = strings.Replace(stripped, "..", ".", 1)
		}
		stripped = withoutCopyMark(stripped)
		if at := strings.LastIndexAny(stripped, ".-_ "); at > 0 && isCopyMark(stripped[at+1:]) {
			stripped = stripped[:at]
		}
		if stripped == name {
			return name
		}
		name = stripped
	}
}

// withoutCopyMark removes a mark that stands before the extension, as in "credentials (1).json".
func withoutCopyMark(name string) string {
	extension := path.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	if at := strings.LastIndexByte(stem, ' '); at > 0 && isCopyMark(stem[at+1:]) {
		return stem[:at] + extension
	}
	return name
}

func isCopyMark(word string) bool {
	word = strings.TrimRight(strings.Trim(word, "()~"), "0123456789")
	return word == "" || isOneOf(word, "bak bk bkp back backup old orig original save saved swp swo tmp temp prev copy new")
}

// isHarmless recognises the name of a template, or of what is public or encrypted.
// The telling word must begin or end a part of the name: my-template-app.env is real.
func isHarmless(name string) bool {
	for part := range strings.SplitSeq(name, ".") {
		words := strings.FieldsFunc(part, isDash)
		if len(words) == 0 {
			continue
		}
		first, last := words[0], words[len(words)-1]
		if isOneOf(first, "example sample") || isOneOf(last, "example sample template dist defaults tmpl tpl pub public schema enc encrypted sops") {
			return true
		}
	}
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || isDash(r) })
	return !slices.Contains(words, "env") && (slices.Contains(words, "public") || slices.Contains(words, "pub"))
}

func isDash(r rune) bool { return r == '-' || r == '_' }

// isSecretData recognises secrets.yaml and its variants, such as prod-secrets.json,
// but not a file that is only about secrets, such as secrets-manager.yaml.
func isSecretData(name string) bool {
	name = strings.TrimPrefix(name, ".")
	if extension := path.Ext(name); isOneOf(extension, ".json .yaml .yml .toml .ini .txt .tfvars .cfg .conf .properties .csv") {
		name = strings.TrimSuffix(name, extension)
		if strings.HasPrefix(name, "client_secret") {
			return true
		}
	}
	found := false
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '.' || isDash(r) }) {
		if isOneOf(word, "secrets credentials") {
			found = true
		} else if !isVariant(word) {
			return false
		}
	}
	return found
}
