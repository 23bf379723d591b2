package git

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Conversion is what git does to a file between the work tree and a blob.
type Conversion int

// The conversions.
const (
	Verbatim  Conversion = iota
	Converted            // line ends, $Id$ or encoding may change
	Filtered             // a clean filter is configured for it
	InLFS                // that filter is Git LFS
)

// Conventions are the settings that decide how files and blobs differ.
type Conventions struct {
	AutoCRLF   bool   `json:"auto_crlf,omitempty"`
	FileMode   bool   `json:"file_mode,omitempty"` // the executable bit on disk can be trusted
	Symlinks   bool   `json:"symlinks,omitempty"`  // symlinks are checked out as such
	Sparse     bool   `json:"sparse,omitempty"`
	SHA256     bool   `json:"sha256,omitempty"`
	LFSStorage string `json:"lfs_storage,omitempty"`
	// AttributesFile is set when the user has named a file of attributes for all repositories.
	AttributesFile bool            `json:"attributes_file,omitempty"`
	Filters        map[string]bool `json:"filters,omitempty"` // the drivers that have a clean command
}

// ConventionsOf are enough to make an id like this one.
func ConventionsOf(id string) Conventions { return Conventions{SHA256: len(id) == 64} }

// Conventions reads them from git's configuration.
func (r Repo) Conventions() (Conventions, error) {
	conventions := Conventions{FileMode: true, Symlinks: true, Filters: map[string]bool{}}
	output, err := r.Run("config", "-z", "--get-regexp", `^(core|extensions|filter|lfs)\.`)
	if err != nil && !ExitedWith(err, 1) {
		return conventions, err
	}
	for _, record := range records(output) {
		name, value, hasValue := strings.Cut(record, "\n")
		on := !hasValue || !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(value))
		switch name {
		case "core.autocrlf":
			conventions.AutoCRLF = on
		case "core.filemode":
			conventions.FileMode = on
		case "core.symlinks":
			conventions.Symlinks = on
		case "core.sparsecheckout":
			conventions.Sparse = on
		case "extensions.objectformat":
			conventions.SHA256 = value == "sha256"
		case "core.attributesfile":
			conventions.AttributesFile = true
		case "lfs.storage":
			conventions.LFSStorage = value
		}
		setting, isFilter := strings.CutPrefix(name, "filter.")
		if isFilter && value != "" && (strings.HasSuffix(setting, ".clean") || strings.HasSuffix(setting, ".process")) {
			conventions.Filters[setting[:strings.LastIndexByte(setting, '.')]] = true
		}
	}
	return conventions, nil
}

// Conversions returns the conversion of each path that has one.
func (r Repo) Conversions(conventions Conventions, paths []string) (map[string]Conversion, error) {
	found := map[string]Conversion{}
	if conventions.AutoCRLF {
		for _, path := range paths {
			found[path] = Converted
		}
	}
	if len(paths) == 0 || !r.mayHaveAttributes(conventions, paths) {
		return found, nil
	}
	output, err := r.Feed(nulList(paths), "check-attr", "--all", "-z", "--stdin")
	for rest := records(output); len(rest) >= 3; rest = rest[3:] {
		path, attribute, value := rest[0], rest[1], rest[2]
		switch attribute {
		case "filter":
			if conventions.Filters[value] && value == LFS {
				found[path] = InLFS
			} else if conventions.Filters[value] {
				found[path] = Filtered
			}
		case "text", "eol", "crlf", "ident", "working-tree-encoding":
			if value != "unset" {
				found[path] = max(found[path], Converted)
			}
		}
	}
	return found, err
}

// mayHaveAttributes looks for the files that give attributes. Most repositories
// have none, and asking git about every path costs half of a status.
func (r Repo) mayHaveAttributes(conventions Conventions, paths []string) bool {
	home, _ := os.UserHomeDir()
	files := []string{
		filepath.Join(r.ws.CommonDir, "info", "attributes"), "/etc/gitattributes", r.ws.Abs(".gitattributes"),
		filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", "attributes"),
	}
	folders := map[string]bool{".": true}
	for _, name := range paths {
		folder, base := path.Split(name)
		if base == ".gitattributes" {
			return true
		}
		for folder = cmp.Or(strings.TrimSuffix(folder, "/"), "."); !folders[folder]; folder = path.Dir(folder) {
			folders[folder] = true
			files = append(files, r.ws.Abs(folder+"/.gitattributes"))
		}
	}
	return conventions.AttributesFile || slices.ContainsFunc(files, func(file string) bool {
		_, err := os.Lstat(file)
		return err == nil
	})
}
