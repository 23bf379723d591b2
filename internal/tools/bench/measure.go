package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// benchCase is one row of a table.
type benchCase struct {
	name string
	// prepare does the untimed work before a run, and returns the run.
	prepare func() process
	// expect is text that the run must print; with quiet, it must print nothing.
	expect string
	quiet  bool
	// note, if set, ends the case's row.
	note func() string

	times  []time.Duration
	peakKB int
}

type process struct {
	dir   string
	stdin string
	args  []string
	// before runs first, untimed. Those in then follow, and count as part of this run.
	before func()
	then   []process
	env    []string // added to the lab's
	// play stands in for all of the above where a run is many processes, and returns their time.
	play func() time.Duration
}

const warmUps = 2

func (l *lab) measure(cases []*benchCase, runs int) {
	order := slices.Clone(cases)
	shuffle := rand.New(rand.NewPCG(1, 2))
	for round := range warmUps + runs {
		// Shuffled, so that no case always follows one that has emptied the caches.
		shuffle.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		for _, c := range order {
			elapsed, output := l.time(c.prepare())
			if !strings.Contains(output, c.expect) || (c.quiet && output != "") {
				panic(fmt.Sprintf("%s did not do its work; it printed %q", c.name, output))
			}
			if round >= warmUps {
				c.times = append(c.times, elapsed)
			}
		}
	}
	for _, c := range cases {
		c.peakKB = l.peakMemory(c.prepare())
	}
}

// time runs a process with files for its input and output, so that no copying is timed.
func (l *lab) time(p process) (time.Duration, string) {
	if p.play != nil {
		return p.play(), ""
	}
	if p.before != nil {
		p.before()
	}
	l.write("stdin", p.stdin)
	stdin, stdout := must(os.Open(l.path("stdin"))), must(os.Create(l.path("stdout")))
	defer stdin.Close()
	defer stdout.Close()
	cmd := exec.Command(p.args[0], p.args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = p.dir, slices.Concat(l.env, p.env), stdin, stdout, stdout
	start := time.Now()
	err := cmd.Run()
	elapsed := time.Since(start)
	output := string(must(os.ReadFile(l.path("stdout"))))
	if err != nil {
		panic(fmt.Sprintf("%s: %v\n%s", strings.Join(p.args, " "), err, output))
	}
	for _, next := range p.then {
		more, said := l.time(next)
		elapsed, output = elapsed+more, output+said
	}
	return elapsed, output
}

// peakMemory asks GNU time. A child of this process would inherit its peak.
func (l *lab) peakMemory(p process) int {
	if p.play != nil || exec.Command("/usr/bin/time", "-f", "%M", "true").Run() != nil {
		return 0
	}
	p.args = append([]string{"/usr/bin/time", "-f", "%M", "-o", l.path("peak")}, p.args...)
	l.time(p)
	return must(strconv.Atoi(strings.TrimSpace(string(must(os.ReadFile(l.path("peak")))))))
}

func (c *benchCase) percentile(share float64) float64 {
	sorted := slices.Sorted(slices.Values(c.times))
	return sorted[int(share*float64(len(sorted)-1)+0.5)].Seconds() * 1000
}

func report(g group, cases []*benchCase) {
	fmt.Printf("\n%s (%d runs each)\n%-46s %9s %9s %7s %7s\n", g.title, g.runs, "", "median ms", "p95 ms", "× empty", "peak MB")
	for _, c := range cases {
		peak := "-"
		if c.peakKB > 0 {
			peak = fmt.Sprintf("%.1f", float64(c.peakKB)*1024/1e6)
		}
		median := c.percentile(0.5)
		fmt.Printf("%-46s %9.2f %9.2f %7.2f %7s", c.name, median, c.percentile(0.95), median/cases[0].percentile(0.5), peak)
		if c.note != nil {
			fmt.Print("  ", c.note())
		}
		fmt.Println()
	}
}
