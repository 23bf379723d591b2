// Command apidiff fails if a name that another module could use in one copy of
// the source is gone from, or incompatible in, a later copy.
//
//	apidiff OLD-FOLDER NEW-FOLDER
//
// It is a module of its own, which keeps its libraries out of coco's go.mod.
package main

import (
	"errors"
	"fmt"
	"go/types"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: apidiff OLD-FOLDER NEW-FOLDER")
		os.Exit(2)
	}
	breaks, err := compare(os.Args[1], os.Args[2])
	if err != nil {
		fmt.Fprintln(os.Stderr, "apidiff:", err)
		os.Exit(2)
	}
	if len(breaks) > 0 {
		fmt.Println(strings.Join(breaks, "\n"))
		fmt.Fprintln(os.Stderr, "apidiff: another module can use these without a type from internal/; put them back")
		os.Exit(1)
	}
	fmt.Println("apidiff: every name that another module can use is still there")
}

func compare(oldDir, newDir string) (breaks []string, err error) {
	before, oldErr := load(oldDir)
	after, newErr := load(newDir)
	if err := errors.Join(oldErr, newErr); err != nil {
		return nil, err
	}
	for _, path := range slices.Sorted(maps.Keys(before)) {
		old, current := before[path], after[path]
		if current == nil {
			current = types.NewPackage(path, old.Name())
		}
		for _, change := range apidiff.Changes(old, current).Changes {
			if !change.Compatible && !mayGo(old, change.Message) {
				breaks = append(breaks, path+": "+change.Message)
			}
		}
	}
	return breaks, nil
}

// load returns the packages that another module may import.
func load(dir string) (map[string]*types.Package, error) {
	loaded, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.NeedName | packages.NeedTypes}, "./...")
	if err != nil {
		return nil, err
	}
	if packages.PrintErrors(loaded) > 0 || len(loaded) == 0 {
		return nil, fmt.Errorf("%s holds no module that builds", dir)
	}
	public := map[string]*types.Package{}
	for _, pkg := range loaded {
		if pkg.Name != "main" && !isInternal(pkg.Types) {
			public[pkg.PkgPath] = pkg.Types
		}
	}
	return public, nil
}
