package git

import (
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
)

// Conventions are the settings that decide how files and blobs differ.
type Conventions struct {
	AutoCRLF   bool            `json:"auto_crlf,omitempty"`
	FileMode   bool            `json:"file_mode,omitempty"` // the executable bit on disk can be trusted
	Symlinks   bool            `json:"symlinks,omitempty"`  // symlinks are checked out as such
	Sparse     bool            `json:"sparse,omitempty"`
	SHA256     bool            `json:"sha256,omitempty"`
	LFSStorage string          `json:"lfs_storage,omitempty"`
	Filters    map[string]bool `json:"filters,omitempty"` // the drivers that have a clean command
}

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

// Conversions returns the conversion of each path.
func (r Repo) Conversions(conventions Conventions, paths []string) (func(path string) Conversion, error) {
	output, err := r.Feed(nulList(paths), "check-attr", "--all", "-z", "--stdin")
	if err != nil {
		return nil, err
	}
	found := map[string]Conversion{}
	for rest := records(output); len(rest) >= 3; rest = rest[3:] {
		switch path, attribute, value := rest[0], rest[1], rest[2]; attribute {
		case "filter":
			if conventions.Filters[value] {
				found[path] = Filtered
			}
		case "text", "eol", "crlf", "ident", "working-tree-encoding":
			if value != "unset" {
				found[path] = max(found[path], Converted)
			}
		}
	}
	return func(path string) Conversion {
		if conventions.AutoCRLF {
			return max(found[path], Converted)
		}
		return found[path]
	}, nil
}

// Ignored returns those of the paths that the ignore rules match, tracked or not.
func (r Repo) Ignored(paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	// "./" keeps a name that starts with a colon from reading as pathspec magic.
	output, err := r.Feed("./"+strings.Join(paths, "\x00./")+"\x00", "check-ignore", "--no-index", "-z", "--stdin")
	if err != nil && !ExitedWith(err, 1) {
		return nil, err
	}
	ignored := records(output)
	for i, path := range ignored {
		ignored[i] = strings.TrimPrefix(path, "./")
	}
	return ignored, nil
}
