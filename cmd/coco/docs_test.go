package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"coco/internal/agent/registry"
	"coco/internal/config"
)

const (
	readme     = "../../README.md"
	docsFolder = "../../docs"
)

func readPage(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func manualPages(t *testing.T) []string {
	t.Helper()
	pages, err := filepath.Glob(filepath.Join(docsFolder, "*.md"))
	if err != nil || len(pages) == 0 {
		t.Fatalf("found no pages in %s: %v", docsFolder, err)
	}
	return pages
}

// section is the text under one of a page's main headings.
func section(page, heading string) string {
	_, rest, _ := strings.Cut(page, "\n## "+heading+"\n")
	body, _, _ := strings.Cut(rest, "\n## ")
	return body
}

func commandNames(parent string, commands []*cli.Command) []string {
	var names []string
	for _, command := range commands {
		names = append(names, parent+command.Name)
		names = append(names, commandNames(parent+command.Name+" ", command.Subcommands)...)
	}
	return names
}

func TestManualNamesEverySettingCommandAndAgent(t *testing.T) {
	var settings []string
	for _, entry := range config.Defaults().Entries() {
		settings = append(settings, entry.Key)
	}
	for _, list := range []struct {
		page, heading string
		names         []string
	}{
		{"reference.md", "Settings", settings},
		{"reference.md", "JSON", commandNames("", newApp().Commands)},
		{"install.md", "Where it writes", registry.Names()},
	} {
		text := section(readPage(t, filepath.Join(docsFolder, list.page)), list.heading)
		for _, name := range list.names {
			if !strings.Contains(text, "`"+name+"`") {
				t.Errorf("docs/%s lacks `%s` under %q", list.page, name, list.heading)
			}
		}
	}
}

func TestManualLinksLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
	for _, page := range append(manualPages(t), readme) {
		for _, match := range link.FindAllStringSubmatch(readPage(t, page), -1) {
			target := page
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			anchors := anchorsIn(readPage(t, target))
			if match[2] != "" && !slices.Contains(anchors, match[2]) {
				t.Errorf("%s links to #%s, which %s lacks", page, match[2], target)
			}
		}
	}
}

func anchorsIn(page string) []string {
	var anchors []string
	slug := strings.NewReplacer(" ", "-", "`", "", ",", "")
	for line := range strings.Lines(page) {
		if strings.HasPrefix(line, "#") {
			anchors = append(anchors, slug.Replace(strings.ToLower(strings.Trim(line, "# \r\n"))))
		}
	}
	return anchors
}

func TestReadmeListsEveryPage(t *testing.T) {
	table := section(readPage(t, readme), "Manual")
	for _, page := range manualPages(t) {
		if !strings.Contains(table, "(docs/"+filepath.Base(page)+")") {
			t.Errorf("the README's table lacks %s", filepath.Base(page))
		}
	}
}

func TestDemoPrintsWhatTheManualShows(t *testing.T) {
	t.Parallel()
	tree := newTestTree(t, t.TempDir())
	script, err := filepath.Abs(filepath.Join(docsFolder, "demo.sh"))
	tree.check(err)
	page := filepath.Join(t.TempDir(), "review.html")
	output := tree.must("sh", script, binary, page)
	for _, want := range []string{
		"discarded", "$ cat db/dev.db\nthree years of invoices\n", "CRITICAL", "looks stuck", "## Task\nRound each total",
		"$ grep vat src/invoice.js\n  return net * (1 + invoice.vat);\n", "paid && days > 30",
	} {
		if !strings.Contains(output, want) {
			t.Errorf("the demo did not print %q:\n%s", want, output)
		}
	}
	for _, name := range []string{"../README.md", "getting-started.md", "sessions.md"} {
		for _, example := range examplesOn(t, name) {
			for passage := range strings.SplitSeq(example[1:]+"\n", "\n…\n") {
				if !strings.Contains(withoutStepPrefix(output), withoutStepPrefix(passage)) {
					t.Errorf("%s shows\n%s\nwhich the demo did not print:\n%s", name, passage, output)
				}
			}
		}
	}
	if !strings.Contains(readPage(t, page), "days \\u003e invoice.terms") {
		t.Error("the demo's page lacks the hunk that the README's picture shows")
	}
}

// withoutStepPrefix drops the letters of step ids, which differ with the demo's scratch folder.
func withoutStepPrefix(output string) string {
	return regexp.MustCompile(`\b[a-z]{4}(\d+)\b`).ReplaceAllString(output, "$1")
}
