// Command bench times whole coco processes, interleaved with an empty Go
// program so that both meet the same machine.
//
//	bench [-beside OTHER-COCO] COCO [GROUP...]
//
// The groups are listed in run, and all run by default. With -beside, the two groups of turns
// are also played through a second coco, which installs its own entries.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

type group struct {
	name  string
	title string
	runs  int
	cases func(*lab) []*benchCase
}

func main() {
	other := flag.String("beside", "", "a second coco to time a turn with")
	flag.Parse()
	if flag.NArg() == 0 {
		fmt.Fprintln(os.Stderr, "usage: bench [-beside OTHER-COCO] COCO [GROUP...]")
		os.Exit(2)
	}
	if err := run(flag.Arg(0), *other, flag.Args()[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(coco, other string, wanted []string) (err error) {
	dir, err := os.MkdirTemp("", "coco-bench-")
	if err != nil {
		return err
	}
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("%v", failure)
		}
		err = errors.Join(err, os.RemoveAll(dir))
	}()
	lab := newLab(dir, must(filepath.Abs(coco)))
	defer lab.cleanUp()
	if other != "" {
		lab.other = newLab(filepath.Join(dir, "other"), must(filepath.Abs(other)))
	}
	for _, group := range []group{
		{"turn", "A whole turn of Claude Code's through the installed entries, 10,000 files", 20, scriptTurnCases},
		{"sed-turn", "The same turn, with sed -i in place of the three scripts", 20, sedTurnCases},
		{"call", "All that Claude Code waits for around one call, 500 files tracked", 150, callCases},
		{"hook", "Hook calls, all four checks on, 500 files tracked", 200, hookCases},
		{"git", "Work that runs git", 25, gitCases},
		{"history", "All the hooks around a call that may write, 10,000 files", 40, historyCases},
		{"cover", "The same with 30,000 files in node_modules and 1 GB of ignored data", 40, coverCases},
		{"hold", "Holding what a command names", 3, holdCases},
		{"chunks", "A large file that changes a little", 97, chunkCases},
		{"steps", "A history that grows, 500 files tracked", 100, stepCases},
		{"review", "The report and the page of a long run, 500 files tracked", 5, reviewCases},
		{"story", "Reading a long run at the terminal, 500 files tracked", 15, storyCases},
		{"brief", "Keeping and handing on the conversation", 50, briefCases},
		{"stuck", "Failing runs and reports of trouble", 50, stuckCases},
		{"checkpoint", "A checkpoint beside git status, 10,000 files", 25, checkpointCases},
		{"undo", "A commit and its undo, 30,000 new files", 3, undoCases},
		{"timeline", "Reading a whole transcript", 5, timelineCases},
		{"recall", "Searching past sessions", 5, recallCases},
		{"sessions", "Many sessions", 50, sessionCases},
		{"huge", "The hook's deadline at 100,000 files", 7, hugeCases},
	} {
		if len(wanted) == 0 || slices.Contains(wanted, group.name) {
			cases := append([]*benchCase{lab.emptyCase()}, group.cases(lab)...)
			lab.measure(cases, group.runs)
			report(group, cases)
			lab.cleanUp()
		}
	}
	return nil
}

// A failure anywhere makes every figure worthless, so it simply ends the run.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
