package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/tidwall/gjson"
)

// coverScale multiplies the counts of files in the group "cover". BENCH_SCALE sets it.
func coverScale() int {
	scale, _ := strconv.Atoi(os.Getenv("BENCH_SCALE"))
	return max(scale, 1)
}

// coverCases time the hooks in a project with much that git ignores.
func coverCases(l *lab) []*benchCase {
	scale := coverScale()
	repository := l.repository("cover", 10_000*scale)
	l.dirty(repository)
	l.write(repository+"/.gitignore", "node_modules/\ndata/\n")
	l.manyFiles(repository+"/node_modules", 30_000*scale)
	for part := range 64 {
		l.write(fmt.Sprintf("%s/data/part%d.bin", repository, part), noise(16<<20, part))
	}
	s := l.session(repository, repository)
	l.awaitFirstCopy(repository)
	status := &benchCase{name: "git status", expect: "new1.go", prepare: func() process {
		return process{dir: l.path(repository), args: []string{"git", "status"}}
	}}
	writing := &benchCase{name: "a script that changes a file", quiet: true, prepare: func() process { return s.through(s.changing()) }}
	writing.note = func() string {
		return fmt.Sprintf("%.2f × git status", writing.percentile(0.5)/status.percentile(0.5))
	}
	return []*benchCase{status, writing}
}

// holdCases time the hook before a command that names a large folder outside the project.
func holdCases(l *lab) []*benchCase {
	files := 100_000 * coverScale()
	s := l.session(l.repository("hold", trackedFiles), "hold")
	l.manyFiles("home/archive", files)
	var held int
	hold := &benchCase{name: fmt.Sprintf("before rm -rf of %d files", files), quiet: true}
	hold.prepare = func() process {
		held = l.heldFiles()
		s.send(s.event("Stop", `"last_assistant_message":"It was refused."`))
		l.awaitNoHold()
		s.calls++
		return s.event("PreToolUse", fmt.Sprintf(`"tool_name":"Bash","tool_input":{"command":"rm -rf ~/archive"},"tool_use_id":"toolu_%d"`, s.calls))
	}
	hold.note = func() string { return fmt.Sprintf("%d were held", held) }
	return []*benchCase{hold}
}

// chunkCases change 4 KB of a 15 MB file with each run.
func chunkCases(l *lab) []*benchCase {
	const size, page = 15 << 20, 4096
	repository := l.repository("chunks", trackedFiles)
	l.write(repository+"/.gitignore", "*.db\n")
	l.write(repository+"/dev.db", noise(size, 0))
	s := l.session(repository, repository)
	l.awaitFirstCopy(repository)
	before, random := l.historyBytes(), rand.New(rand.NewPCG(3, 4))
	change := &benchCase{name: "a script that changes 4 KB of 15 MB", quiet: true, prepare: func() process {
		l.awaitFirstCopy(repository)
		return s.through(shellCall(fmt.Sprint("./migrate ", s.calls), func() {
			file := must(os.OpenFile(l.path(repository+"/dev.db"), os.O_WRONLY, 0))
			must(file.WriteAt([]byte(noise(page, s.calls)), int64(random.IntN(size/page))*page))
			check(file.Close())
		}))
	}}
	change.note = func() string {
		l.awaitFirstCopy(repository)
		return fmt.Sprintf("%d changes added %.0f MB", s.calls, float64(l.historyBytes()-before)/1e6)
	}
	return []*benchCase{change}
}

// firstLookCase is the process that makes the first look, which a hook leaves to it in a project of this size.
func firstLookCase(l *lab, repository string) *benchCase {
	s := l.session(repository, "first-look")
	return &benchCase{name: "a first look, 100,000 files", quiet: true, prepare: func() process {
		l.awaitFirstCopy(repository)
		l.run(repository, l.coco, "history", "--purge")
		s.send(s.edit(0, 100)) // which makes the history's folder, and takes no look
		return process{dir: l.path(repository), args: []string{l.coco, "hook", "history", l.path(repository)}}
	}}
}

func (l *lab) manyFiles(folder string, count int) {
	for number := range count {
		l.write(fmt.Sprintf("%s/p%04d/f%d.js", folder, number/100, number), sourceText(number)[:200])
	}
}

func noise(size, seed int) string {
	data := make([]byte, size)
	must(rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)}).Read(data))
	return string(data)
}

func (l *lab) awaitFirstCopy(repository string) {
	await("the first copy", func() bool {
		_, status := l.time(process{dir: l.path(repository), args: []string{l.coco, "status", "--json"}})
		return gjson.Get(status, "history.files").Int() > 0 && gjson.Get(status, "history.waiting").Int() == 0
	})
}

func (l *lab) holds() []string {
	return must(filepath.Glob(l.path("home/.local/state/coco/repositories/*/trees/*/history/held/*")))
}

// heldFiles goes by the numbers that a hold gives its files for names.
func (l *lab) heldFiles() (count int) {
	for _, hold := range l.holds() {
		count += len(must(filepath.Glob(hold+"/[0-9]*"))) + len(must(filepath.Glob(hold+"/*/[0-9]*")))
	}
	return count
}

func (l *lab) awaitNoHold() { await("the end of a hold", func() bool { return len(l.holds()) == 0 }) }

func await(what string, isDone func() bool) {
	for deadline := time.Now().Add(10 * time.Minute); !isDone(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			panic(what + " took over ten minutes")
		}
	}
}
