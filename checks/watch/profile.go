package watch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"coco/internal/text"
)

const (
	lineWidth     = 78
	listedNotable = 60
)

// Lines is the profile in words that describe and do not advise. The first is its title.
func (s Summary) Lines() []string {
	lines := []string{"CocoWatch — Session Collaboration Profile", strings.Repeat("─", 41)}
	if s.Zone == 0 {
		lines = append(lines, fmt.Sprintf("No zone yet: %s so far, and a zone takes %d reviews.", text.Count(len(s.Observations), "observation"), minObservations))
	} else {
		zone := [...]string{1: "Over-delegation", 2: "Healthy Collaboration", 3: "Under-utilization"}[s.Zone]
		lines = append(lines, fmt.Sprintf("Zone: %d — %s", s.Zone, zone), "Delegation Intensity: "+s.delegationText(), "Review Depth: "+s.depthText())
	}
	if s.Kept > 0 {
		lines = append(lines, "Written with no prompt and left unchanged: "+text.Count(s.Kept, "file"))
	}
	if s.Zone != 0 && s.Parallel {
		lines = append(lines, fmt.Sprintf("The session ran parallel work, where High starts at %d%%.", highParallelPercent))
	}
	if len(s.Notable) > 0 {
		lines = append(lines, "", fmt.Sprintf("Notable: %s acknowledged under %d seconds", text.Count(len(s.Notable), "BLOCKING finding"), quickSeconds))
		lines = append(lines, s.notableLines()...)
	}
	if s.Damaged > 0 {
		lines = append(lines, "Skipped "+text.Count(s.Damaged, "damaged log line")+".")
	}
	return lines
}

func (l Level) title() string { return strings.ToUpper(string(l[:1])) + string(l[1:]) }

func (s Summary) delegationText() string {
	all := s.outputs + s.Kept
	if s.Delegation == low {
		return fmt.Sprintf("Low (%d/%d outputs modified before acceptance)", s.outputs-s.Accepted, all)
	}
	return fmt.Sprintf("%s (%d/%d outputs accepted without modification)", s.Delegation.title(), s.Accepted+s.Kept, all)
}

func (s Summary) depthText() string {
	var basis string
	switch {
	case s.Depth == high:
		basis = fmt.Sprintf("%d/%d reviews had a reason or a change", s.engaged, len(s.Observations))
	case len(s.timedBlocking) > 0:
		basis = fmt.Sprintf("avg %ds engagement time on BLOCKING findings", mean(s.timedBlocking))
	case len(s.timed) > 0:
		basis = fmt.Sprintf("%d/%d timed reviews were passed in under %ds", s.quick, len(s.timed), quickSeconds)
	default:
		basis = "by default: no review was timed"
	}
	return s.Depth.title() + " (" + basis + ")"
}

func mean(seconds []int) int {
	total := 0
	for _, one := range seconds {
		total += one
	}
	return (total + len(seconds)/2) / len(seconds)
}

// notableLines names the findings report by report.
func (s Summary) notableLines() []string {
	var reports, lines []string
	findings := map[string][]string{}
	for _, one := range s.Notable[:min(len(s.Notable), listedNotable)] {
		if !slices.Contains(reports, one.Report) {
			reports = append(reports, one.Report)
		}
		findings[one.Report] = append(findings[one.Report], text.Line(cmp.Or(one.Finding, "unnamed")))
	}
	for _, report := range reports {
		listed := text.Line(cmp.Or(report, "no report named")) + " (findings " + strings.Join(findings[report], ", ") + ")"
		indent := "  "
		for line := range strings.SplitSeq(text.Wrap(listed, lineWidth-4), "\n") {
			lines, indent = append(lines, indent+line), "    "
		}
	}
	more := len(s.Notable) - listedNotable
	if more > 0 {
		lines = append(lines, "  and "+text.Number(more)+" more, which `coco watch --json` lists")
	}
	return lines
}
