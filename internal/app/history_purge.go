package app

import (
	"bufio"
	"errors"
	"slices"
	"strings"

	"golang.org/x/term"

	"coco/internal/app/screen"
	"coco/internal/history"
	"coco/internal/text"
)

// Purge deletes the present folder's history, with those of the repositories inside it, of its removed
// worktrees and of earlier clones at its path. With all, it deletes every history.
func Purge(req Request, all bool) error {
	s, err := findHistory(req)
	if err != nil {
		return err
	}
	doomed := s.archive.Belonging(s.ws)
	if all {
		doomed = s.archive.All()
	}
	if s.place != nil && !slices.ContainsFunc(doomed, func(one *history.History) bool { return one.Dir() == s.place.Dir() }) {
		doomed = append(doomed, s.place) // one that is damaged is in no list
	}
	if !req.DryRun && !s.confirmPurge(req, doomed) {
		return errors.New("nothing was deleted")
	}
	purged := []string{}
	for _, one := range doomed {
		if !req.DryRun {
			if err := one.Purge(); err != nil {
				return err
			}
		}
		purged = append(purged, one.Root())
	}
	if !req.DryRun {
		if err := history.PurgeAnnex(s.ws); err != nil {
			return err
		}
	}
	if req.JSON {
		return req.Out.JSON(struct {
			Purged []string `json:"purged"`
			DryRun bool     `json:"dry_run"`
		}{purged, req.DryRun})
	}
	for _, root := range purged {
		req.Out.Say("%s the history of %s.", didOrWould(req, "Deleted", "Would delete"), root)
	}
	if len(purged) == 0 {
		req.Out.Say("There is no history to delete.")
	} else if s.settings.History.Enabled && !req.DryRun {
		req.Out.Say("A new one begins at the next prompt, unless history.enabled is false.")
	}
	return nil
}

// confirmPurge asks on a terminal, if the histories have the only copy of something.
func (s historySubject) confirmPurge(req Request, doomed []*history.History) bool {
	var losses []history.Loss
	for _, one := range doomed {
		losses = append(losses, one.OnlyCopies()...)
	}
	if len(losses) == 0 || req.JSON || !term.IsTerminal(int(req.In.Fd())) {
		return true
	}
	req.Out.Say("%s", screen.Caution("The history has the only copy of work that was discarded:"))
	printLosses(req.Out, losses, s.now)
	req.Out.Ask("Delete it for good? [y/N] ")
	answer, _ := bufio.NewReader(req.In).ReadString('\n') // no answer is a no
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer)))
}

// Forget deletes for good what a step changed, or every version of some files.
func Forget(req Request) error {
	_, project, wanted, err := findSelection(req)
	if err != nil {
		return err
	}
	done, err := project.Forget(wanted, req.DryRun)
	if err != nil {
		return err
	}
	if req.JSON {
		return req.Out.JSON(struct {
			Versions int      `json:"versions"`
			Bytes    int64    `json:"bytes"`
			KeptOut  []string `json:"kept_out"`
			Shared   []string `json:"shared"`
			DryRun   bool     `json:"dry_run"`
		}{done.Versions, done.Bytes, orEmpty(done.KeptOut), orEmpty(done.Shared), req.DryRun})
	}
	req.Out.Say("%s %s of files (%s).", didOrWould(req, "Let go of", "Would let go of"), text.Count(done.Versions, "version"), text.Bytes(done.Bytes))
	if len(done.KeptOut) > 0 {
		req.Out.Say("  The history will not hold %s again, unless history.include names it.", history.DescribeNames(done.KeptOut, 5))
	}
	if len(done.Shared) > 0 {
		req.Out.Say("  It still holds what is now in %s; name that to forget it too.", history.DescribeNames(done.Shared, 5))
	}
	return nil
}
