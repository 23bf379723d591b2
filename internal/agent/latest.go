package agent

import (
	"bufio"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"coco/internal/userfile"
)

// LatestTranscript returns the transcript last written by a main session that
// any agent started in projectDir, or "" if there is none.
func LatestTranscript(projectDir string, env Env) (path string) {
	dirs := []string{projectDir}
	if resolved, err := filepath.EvalSymlinks(projectDir); err == nil && resolved != projectDir {
		dirs = append(dirs, resolved)
	}
	var found []candidate
	add := func(root, pattern, dirKey string) {
		for _, path := range filesIn(root, pattern) {
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
				found = append(found, candidate{path, info.ModTime(), dirKey})
			}
		}
	}
	for _, dir := range dirs {
		add(claudeConfigDir(env), "projects/"+claudeProjectPattern(dir)+"/*.jsonl", "")
		add(geminiProjectHome(dir, env), "chats/session-*.jsonl", "")
	}
	add(codexHome(env), "sessions/*/*/*/rollout-*.jsonl", "payload.cwd")
	add(copilotHome(env), "session-state/*/events.jsonl", "data.context.cwd")
	slices.SortStableFunc(found, func(a, b candidate) int { return b.written.Compare(a.written) })
	for _, file := range found {
		if file.dirKey == "" || file.startedIn(dirs) {
			return file.path
		}
	}
	return ""
}

type candidate struct {
	path    string
	written time.Time
	dirKey  string // where its first line names the folder, if its path does not
}

func (c candidate) startedIn(dirs []string) bool {
	file, err := os.Open(c.path)
	if err != nil {
		return false
	}
	defer file.Close()
	first, _ := bufio.NewReader(io.LimitReader(file, 1<<20)).ReadString('\n')
	return slices.Contains(dirs, gjson.Get(first, c.dirKey).Str) && !gjson.Get(first, "payload.source.subagent").Exists()
}

// claudeProjectPattern matches the folder that Claude Code names after a
// project. It shortens a long name and adds a hash.
func claudeProjectPattern(dir string) string {
	const longest = 200
	var name []byte
	for _, unit := range utf16.Encode([]rune(dir)) {
		if (unit < '0' || unit > '9') && (unit < 'a' || unit > 'z') && (unit < 'A' || unit > 'Z') {
			unit = '-'
		}
		name = append(name, byte(unit))
	}
	if len(name) > longest {
		return string(name[:longest]) + "-*"
	}
	return string(name)
}

func geminiProjectHome(dir string, env Env) string {
	home := geminiHome(env)
	if home == "" {
		return ""
	}
	registry, _ := userfile.ReadJSON(filepath.Join(home, "projects.json"))
	for _, project := range split(gjson.Get(registry, "projects")) {
		// On Windows the client records the path in lower case.
		if project.key == dir || (filepath.Separator == '\\' && strings.EqualFold(project.key, dir)) {
			return filepath.Join(home, "tmp", gjson.Parse(project.raw).Str)
		}
	}
	return ""
}

// filesIn matches a pattern below root, whose own name is taken literally.
func filesIn(root, pattern string) []string {
	if root == "" {
		return nil
	}
	paths, _ := fs.Glob(os.DirFS(root), pattern)
	for i, path := range paths {
		paths[i] = filepath.Join(root, path)
	}
	return paths
}
