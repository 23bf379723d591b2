package hatch

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"coco/internal/git"
	"coco/internal/notes"
	"coco/internal/session"
	"coco/internal/text"
	"coco/internal/workspace"
)

// Poisoning holds the four signs that the context contains something untrue.
type Poisoning struct {
	OutdatedFiles     Signal `json:"outdated_files"`
	StaleAssumptions  Signal `json:"stale_assumptions"`
	Contradictions    Signal `json:"contradictions"`
	AccumulatedErrors Signal `json:"accumulated_errors"`
}

// Signal is one sign: detected, clear or unknown. A detected one has an action.
type Signal struct {
	Status   string `json:"status"`
	Evidence string `json:"evidence"`
	Action   string `json:"action,omitempty"`
}

// Detected reports whether the sign was found.
func (s Signal) Detected() bool { return s.Action != "" }

func detected(evidence, action string) Signal { return Signal{"detected", evidence, action} }
func notFound(evidence string) Signal         { return Signal{Status: "clear", Evidence: evidence} }
func unseen(evidence string) Signal           { return Signal{Status: "unknown", Evidence: evidence} }

func (s Subject) poisoning(recorded notes.SessionState, contradictions []string) Poisoning {
	p := Poisoning{
		OutdatedFiles: s.outdatedFiles(), StaleAssumptions: s.staleAssumptions(recorded), AccumulatedErrors: s.accumulatedErrors(),
		Contradictions: unseen("none declared with --contradiction"),
	}
	if len(contradictions) > 0 {
		p.Contradictions = detected(excerpt(strings.Join(contradictions, "; "), 600), "Settle it by reading the source of truth.")
	}
	return p
}

func (s Subject) outdatedFiles() Signal {
	ledger := s.Session.Ledger()
	changed := staleNames(ledger.Stale())
	switch {
	case !s.Settings.Enabled || !s.Settings.Files:
		return unseen(switchedOff)
	case len(changed) > 0:
		return detected(text.Paths(changed, namesInAction), "Re-read before going on.")
	case ledger.Tracked() == 0:
		return unseen(s.whyNoFiles())
	default:
		return notFound("none of " + text.Count(ledger.Tracked(), "file"))
	}
}

func (s Subject) accumulatedErrors() Signal {
	check := s.errors(notes.SessionState{})
	switch {
	case !s.Settings.Enabled || !s.Settings.Errors:
		return unseen(switchedOff)
	case check.Status == Degraded:
		return detected(check.Evidence(), "Re-read the key files from scratch.")
	case check.Status == Healthy:
		return notFound(check.Evidence())
	default:
		return unseen(check.Evidence())
	}
}

// staleAssumptions dates each decision by the file that records it.
func (s Subject) staleAssumptions(recorded notes.SessionState) Signal {
	var stale []string
	judged := 0
	for _, decision := range session.Latest(recorded.Decisions, 50) {
		date := recorded.Session.Updated
		if !slices.Contains(recorded.Session.Decisions, decision) {
			date = recorded.Handoff.Updated
		}
		names := slices.DeleteFunc(notes.References(s.Workspace.Root, decision), workspace.IsBookkeeping)
		if date.IsZero() || len(names) == 0 || strings.Contains(decision, "brief-path") {
			continue
		}
		judged++
		names = slices.DeleteFunc(names, func(name string) bool { return !s.changedSince(name, date) })
		if len(names) > 0 {
			stale = append(stale, text.Paths(names, 3)+` changed after "`+excerpt(decision, 100)+`"`)
		}
	}
	switch {
	case len(stale) > namesShown:
		stale = append(stale[:namesShown], "and "+strconv.Itoa(len(stale)-namesShown)+" more")
		fallthrough
	case len(stale) > 0:
		return detected(strings.Join(stale, "; "), "Check each decision against the file as it is now.")
	case judged == 0:
		return unseen("no dated decision names a file")
	default:
		return notFound("no file changed under " + text.Count(judged, "decision"))
	}
}

// changedSince asks git as well as the disk, as a clone or a touch also moves a file's time.
func (s Subject) changedSince(name string, date time.Time) bool {
	date = date.Add(time.Second) // dates are in whole seconds
	path := s.Workspace.Abs(name)
	info, err := os.Stat(path)
	if err == nil && (info.IsDir() || info.ModTime().Before(date)) {
		return false
	}
	repo := git.Open(s.Workspace)
	status, _ := repo.Run("--literal-pathspecs", "status", "--porcelain", "--", name)
	if status != "" {
		return true
	}
	commit, _ := repo.Run("--literal-pathspecs", "rev-list", "-1", "--max-age="+strconv.FormatInt(date.Unix(), 10), "HEAD", "--", name)
	return commit != ""
}
