package agent_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"coco/internal/agent/registry"
	"coco/internal/text"
)

// Code that never spells an agent's name cannot branch on one.
func TestNoOtherPackageNamesAnAgent(t *testing.T) {
	const root = "../.."
	exempt := []string{
		"internal/agent/", "internal/tools/", "e2e/",
		"internal/hatch3r/board.go", // "codex" there is hatch3r's name for a model
	}
	checked := 0
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || text.HasAnyPrefix(path, exempt...) {
			return err
		}
		checked++
		ast.Inspect(must(parser.ParseFile(token.NewFileSet(), root+"/"+path, nil, 0)), func(node ast.Node) bool {
			if literal, is := node.(*ast.BasicLit); is && slices.Contains(registry.Names(), strings.Trim(literal.Value, "\"`")) {
				t.Errorf("%s names the agent %s; ask its adapter or its setup instead", path, literal.Value)
			}
			return true
		})
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d files: %v", checked, err)
	}
}
