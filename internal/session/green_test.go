package session

import (
	"strings"
	"testing"
)

func runsFrom(story string) (runs []Run) {
	for at, told := range strings.Split(story, "; ") {
		result, name, _ := strings.Cut(told, " ")
		runs = append(runs, Run{Name: name, Failed: result == "red", Unproved: result == "piped", Call: at + 1})
	}
	return runs
}

func TestWhichRunIsTheLastGreen(t *testing.T) {
	for story, want := range map[string]int{
		"green pytest; red pytest; green pytest; red pytest":                 3,
		"green pytest; piped pytest":                                         1,
		"green pytest; green ruff check":                                     1,
		"green go build; red go build":                                       1,
		"red pytest; green ruff check":                                       0,
		"green npm test; green pytest; red npm test":                         1,
		"green go test ./...; red go test ./...; green go test ./api":        1,
		"red go test ./...; green go test ./api":                             2,
		"green go test ./api; red go test ./api; green go test ./...":        3,
		"green pytest a.py; red pytest a.py; green npm test; green npm test": 4,
	} {
		if got, _ := LastGreen(RunsOf(runsFrom(story), "")); got.Call != want {
			t.Errorf("%s: run %d, want %d", story, got.Call, want)
		}
	}
}

func TestALongRedStretchKeepsItsLastGreen(t *testing.T) {
	runs := runsFrom("green pytest; green pytest")
	for range 2 * maxRuns {
		runs = trimRuns(append(runs, Run{Name: "pytest", Failed: true}))
	}
	if green, _ := LastGreen(runs); green.Call != 2 || len(runs) != maxRuns {
		t.Errorf("%d runs are kept, and the last green is %+v", len(runs), green)
	}
}
