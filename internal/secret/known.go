package secret

import (
	"crypto/sha256"
	"io"
	"iter"
	"os"
	"slices"
	"strings"

	"coco/internal/text"
	"coco/internal/userfile"
)

// Known is what a project's withheld files hold, so that it is recognised under any other name. The zero value knows of none.
type Known struct {
	// files has each file's name by its content.
	files map[digest]string
	// passwords are those that no chance would repeat.
	passwords []knownPassword
}

type knownPassword struct{ value, origin string }

type digest = [sha256.Size]byte

// maxKnownPasswords bounds the passes over each file that is judged.
const maxKnownPasswords = 200

// IsWorthLearning reports whether a file that git does not track may have a password that could be copied.
func IsWorthLearning(file string, isIgnored bool) bool {
	if isIgnored {
		return IsSettings(file) || isConfiguration(file)
	}
	return roleOf(file) >= inUse
}

// LearnFile is Learn for a file on the disk. It passes over one that cannot be read.
func (k *Known) LearnFile(name, path string) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > MaxSettingsBytes {
		return
	}
	file, err := userfile.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	if content, err := io.ReadAll(io.LimitReader(file, MaxSettingsBytes)); err == nil {
		k.Learn(name, content)
	}
}

// Learn takes in a withheld file.
func (k *Known) Learn(name string, content []byte) {
	if k.files == nil {
		k.files = map[digest]string{}
	}
	sum := sha256.Sum256(content)
	if earlier, isKnown := k.files[sum]; isKnown && roleOf(earlier) >= roleOf(name) {
		return
	}
	k.files[sum] = name
	for _, found := range settingsIn(narrowed(string(content))) {
		password := knownPassword{found.value, name}
		if found.likeness() == random && len(k.passwords) < maxKnownPasswords && !slices.Contains(k.passwords, password) {
			k.passwords = append(k.passwords, password)
		}
	}
}

// In names the kind of credential that a file holds, or returns "".
func (k *Known) In(name string, content []byte) string {
	for kind := range k.credentialsIn(name, content) {
		return kind
	}
	return ""
}

// Added is In for the credentials that a file's old content did not hold.
// One that was only moved, indented or given other line endings is not new.
func (k *Known) Added(name string, old, now []byte) string {
	var earlier *string // most content holds none, and then the old is not read
	for kind, credential := range k.credentialsIn(name, now) {
		if earlier == nil {
			earlier = new(withoutLayout(narrowed(string(old))))
		}
		if !strings.Contains(*earlier, identity(credential)) {
			return kind
		}
	}
	return ""
}

// credentialsIn yields the kind and the text of each credential in a file.
func (k *Known) credentialsIn(name string, data []byte) iter.Seq2[string, string] {
	content := narrowed(string(data))
	return func(yield func(kind, credential string) bool) {
		for kind, token := range tokensIn(content) {
			if !yield(kind, token) {
				return
			}
		}
		for _, password := range k.passwords {
			isHeld := password.origin != name && strings.Contains(content, password.value)
			if isHeld && !yield("a password from "+text.Path(password.origin), password.value) {
				return
			}
		}
		if len(data) > MaxSettingsBytes {
			return
		}
		kind, judged := "a password", roleOf(name)
		if origin, isCopy := k.files[sha256.Sum256(data)]; isCopy && origin != name {
			kind, judged = "a password from "+text.Path(origin), judged.asCopyOf(roleOf(origin))
		}
		for _, password := range judged.passwordsIn(content) {
			if !yield(kind, password) {
				return
			}
		}
	}
}

// asCopyOf judges a copy as its original would be judged.
func (r role) asCopyOf(original role) role {
	if r == template && original >= inUse {
		return copiedTemplate
	}
	return max(r, original)
}

func (r role) passwordsIn(content string) (passwords []string) {
	switch {
	case r == source, r == unnamed && !isOnlySettings(content):
		return nil
	case r == store && isOpaque(content):
		return []string{content}
	}
	for _, found := range settingsIn(content) {
		if r.takes(found) {
			passwords = append(passwords, found.value)
		}
	}
	return passwords
}

// isOpaque recognises a key store, or a file that is one token.
func isOpaque(content string) bool {
	whole := strings.TrimSpace(content)
	isOneWord := !strings.ContainsAny(strings.TrimRight(whole, "="), " \n=")
	return strings.Contains(whole, "\x00") || (isOneWord && (looksRandom(whole) || isLongHex(whole)))
}
