package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layer numbers the top-level folders, and internal/app, which stands above all but cmd. A package may import its own layer's and higher ones.
func layer(pkg string) int {
	folder, _, _ := strings.Cut(strings.TrimPrefix(pkg, "coco/"), "/")
	if strings.HasPrefix(pkg+"/", "coco/internal/app/") {
		folder = "app"
	}
	return slices.IndexFunc([]string{"cmd", "app", "hooks install", "checks", "recovery", "internal templates"}, func(folders string) bool {
		return slices.Contains(strings.Fields(folders), folder)
	})
}

func TestImportsRunOneWay(t *testing.T) {
	output, err := exec.Command("go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	const watch = "coco/checks/watch"
	watchers := 0
	for line := range strings.Lines(string(output)) {
		words := strings.Fields(line)
		pkg := words[0]
		// Nothing leaves the machine by coco's own hand, and these would double its start-up.
		if slices.Contains([]string{"net/http", "github.com/go-git/go-git/v5", "github.com/go-git/go-git/v5/plumbing/object"}, pkg) {
			t.Errorf("coco links %s", pkg)
		}
		for _, imported := range words[1:] {
			switch {
			case !strings.HasPrefix(pkg, "coco/") || !strings.HasPrefix(imported, "coco/"):
			case layer(imported) < layer(pkg):
				t.Errorf("%s imports %s, which is above it", pkg, imported)
			case imported == watch && !slices.Contains([]string{"coco/hooks", "coco/internal/app", "coco/cmd/coco"}, pkg):
				t.Errorf("%s imports watch, which only hooks, app and cmd may", pkg)
			case pkg == watch && strings.HasPrefix(imported, "coco/checks/"):
				t.Errorf("watch imports %s", imported)
			case imported == watch:
				watchers++
			}
		}
	}
	if watchers != 3 {
		t.Errorf("watch has %d importers, want hooks, app and cmd", watchers)
	}
}
