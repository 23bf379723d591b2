package git

import "strings"

// RefusesName reports whether git, on any system, would keep a path out of its
// index: one that some file system could take for git's own folder, or a
// .gitmodules that is a symlink.
func RefusesName(path string, isSymlink bool) bool {
	for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' || r == '\\' }) {
		name = FoldName(name)
		if name == ".git" || name == "git~1" || (isSymlink && (name == ".gitmodules" || strings.HasPrefix(name, "gitmod~"))) {
			return true
		}
	}
	return false
}

// FoldName gives one spelling to all that some file system takes for the same name.
func FoldName(name string) string {
	name, _, _ = strings.Cut(name, ":") // what follows names a stream, on NTFS
	return strings.ToLower(strings.ToUpper(strings.TrimRight(strings.Map(dropInvisible, name), ". ")))
}

// dropInvisible removes the characters that HFS+ passes over in a name.
func dropInvisible(r rune) rune {
	if (r >= 0x200c && r <= 0x200f) || (r >= 0x202a && r <= 0x202e) || (r >= 0x206a && r <= 0x206f) || r == 0xfeff {
		return -1
	}
	return r
}
