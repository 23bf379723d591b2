package hooks

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"coco/checks/health"
	"coco/internal/agent"
	"coco/internal/brief"
	"coco/internal/cocoplus"
	"coco/internal/engine"
	"coco/internal/session"
	"coco/internal/text"
	"coco/recovery"
)

// runPodCommand carries out `$pod checkpoint` or `$pod resume` typed as a prompt.
func (h *agentHook) runPodCommand() (ran bool) {
	prompt := strings.TrimSpace(h.event.Prompt)
	if h.event.Machine || !strings.HasPrefix(prompt, "$pod") {
		return false
	}
	words := strings.Fields(prompt)
	switch {
	case len(words) < 2 || words[0] != "$pod":
		return false
	case words[1] == "checkpoint":
		h.later(func() (engine.Text, error) { return h.checkpoint(podNote(words[2:])) })
	case words[1] == "resume":
		h.state.BriefDue = ""
		h.later(h.resume)
	default:
		return false
	}
	return true
}

// podNote is what follows `$pod checkpoint`, less the command's own flags.
func podNote(words []string) string {
	words = slices.DeleteFunc(words, func(word string) bool { return word == "--full" || word == "--note" })
	note := strings.TrimPrefix(strings.Join(words, " "), "--note=")
	if len(note) > 1 && strings.ContainsAny(note[:1], `"'`) && note[0] == note[len(note)-1] {
		return note[1 : len(note)-1]
	}
	return note
}

func (h *agentHook) checkpoint(note string) (engine.Text, error) {
	gauge, _ := health.MeasureSession(h.ws, &h.state.Meter, h.settings.Health)
	return checkpointNotice(h.snapshotSite(), recovery.Options{Note: note, LeaveNote: cocoplus.InUse(h.ws.Root), Utilization: gauge.Utilization()})
}

// checkpointNotice makes a checkpoint, and says what it saved.
func checkpointNotice(site recovery.Site, options recovery.Options) (engine.Text, error) {
	options.Final = true
	saved, err := site.Checkpoint(options)
	var line string
	switch {
	case saved == nil:
		line = "coco: The checkpoint failed: " + text.Line(err.Error())
	case saved.Snapshot == nil:
		line = "coco: The task was saved, but not the files (" + text.Line(saved.NoSnapshot) + "). `coco checkpoint` in a terminal saves both."
	case saved.NoTask != "":
		line = "coco: The files were saved, but not the task (" + text.Line(saved.NoTask) + "). " + describeSnapshot(saved.Snapshot)
	case !saved.HasTask:
		line = "coco: Checkpoint saved, though coco has seen no task. " + describeSnapshot(saved.Snapshot)
	default:
		line = "coco: Checkpoint saved, with the task. " + describeSnapshot(saved.Snapshot)
	}
	return engine.Text{User: line, Model: line}, err
}

func describeSnapshot(snapshot *recovery.Snapshot) string {
	line := fmt.Sprintf("Snapshot %s holds %s.", snapshot.ID, text.Count(snapshot.Files, "changed file"))
	skipped := snapshot.SkippedPaths()
	if len(skipped) > 0 {
		line += " Left out: " + text.Paths(skipped, 10) + "."
	}
	return line
}

func (h *agentHook) resume() (engine.Text, error) {
	resumption, err := h.siteWithin(briefBudget).Tasks().Resume("", true)
	switch {
	case err != nil:
		return engine.Text{User: "coco: " + text.Line(err.Error())}, nil
	case resumption.Brief == "":
		const line = "coco: There is nothing to resume in this work tree."
		return engine.Text{User: line, Model: line}, nil
	}
	return engine.Text{User: "coco: The agent has the saved task.", Model: resumption.Text(brief.OnRequest, h.adapter.Fits)}, h.takeOver(resumption)
}

// snapshotAtCompaction acts on auto_snapshot. A client that gives no warning of a
// compaction gets its snapshot just after, when the files are still the same.
func (h *agentHook) snapshotAtCompaction() {
	if !h.settings.Recovery.AutoSnapshot {
		return
	}
	compactions, warned := h.state.Meter.Compactions, h.event.Kind == agent.BeforeCompact
	if warned {
		compactions++
	}
	if (warned || h.state.BriefDue == session.AfterCompaction) && (h.state.Once(fmt.Sprint("snapshot/", compactions)) || warned) {
		h.autoSnapshot("at a compaction")
	}
}

func (h *agentHook) autoSnapshot(note string) {
	h.later(func() (engine.Text, error) {
		snapshot, err := h.snapshotSite().AutoSnapshot(note)
		if err != nil {
			return engine.Text{User: "coco: The automatic snapshot failed: " + text.Line(err.Error())}, err
		}
		return engine.Text{User: "coco: " + describeSnapshot(snapshot)}, nil
	})
}

// snapshotSite extends the deadline, and keeps the end of it for saving the task.
func (h *agentHook) snapshotSite() recovery.Site {
	h.call.allowSnapshot()
	return h.siteWithin(time.Until(h.call.due) - briefBudget)
}
