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
	AutoCRLF bool
	FileMode bool // the executable bit on disk can be trusted
	Symlinks bool // symlinks are checked out as such
	filters  map[string]bool
}

// Conventions reads them from git's configuration.
func (r Repo) Conventions() (Conventions, error) {
	conventions := Conventions{FileMode: true, Symlinks: true, filters: map[string]bool{}}
	output, err := r.Run("config", "-z", "--get-regexp", `^(core\.(autocrlf|filemode|symlinks)|filter\..*\.(clean|process))$`)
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
		default:
			driver := name[len("filter."):strings.LastIndexByte(name, '.')]
			conventions.filters[driver] = conventions.filters[driver] || value != ""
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
			if conventions.filters[value] {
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
