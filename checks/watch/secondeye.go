package watch

import (
	"hash/crc32"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"coco/internal/cocoplus"
)

// surfacedReport is a SecondEye report as the person was first shown it.
type surfacedReport struct {
	Name string            `json:"name"`
	At   time.Time         `json:"at"`
	Sums map[string]uint32 `json:"sums,omitempty"` // of each finding's text
}

const maxFindings = 100

func findingSum(finding cocoplus.Finding) uint32 {
	return crc32.ChecksumIEEE([]byte(strings.Join(strings.Fields(finding.Title+" "+finding.Text), " ")))
}

// noteReport starts the clock on a report that was not there at the last turn's end.
func (o *observer) noteReport(p *pipeline) {
	path := cocoplus.NewestSecondEye(o.Workspace)
	if path == "" || filepath.Base(path) == p.Report.Name {
		return
	}
	report, _ := cocoplus.ReadSecondEye(path) // one that cannot be read has no findings to compare
	p.Report = surfacedReport{Name: filepath.Base(path), At: o.Now, Sums: map[string]uint32{}}
	if !report.Generated.IsZero() && report.Generated.Before(o.Session.Started) {
		p.Report.At = report.Generated
	}
	for _, finding := range report.Findings[:min(len(report.Findings), maxFindings)] {
		p.Report.Sums[finding.ID] = findingSum(finding)
	}
}

func (o *observer) reportNow() cocoplus.SecondEye {
	report, _ := cocoplus.ReadSecondEye(cocoplus.NewestSecondEye(o.Workspace))
	return report
}

// hasChanged reports whether a finding has been reworded or removed since it was shown.
func (r surfacedReport) hasChanged(now cocoplus.SecondEye, id string) bool {
	sum, known := r.Sums[id]
	return known && now.Name == r.Name &&
		!slices.ContainsFunc(now.Findings, func(finding cocoplus.Finding) bool { return finding.ID == id && findingSum(finding) == sum })
}

// acknowledged records a `$secondeye acknowledge` with the words that followed it.
func (o *observer) acknowledged(p *pipeline, words []string) {
	report := o.reportNow()
	var named, reason, blocking []string
	for _, word := range words {
		id := cocoplus.FindingID(word)
		if id != "" {
			named = append(named, id)
		} else if !strings.HasPrefix(word, "--") {
			reason = append(reason, word)
		}
	}
	seen := Observation{Time: o.Now, Type: TypeAck, Report: report.Name, Reasoning: ReadReply(strings.Join(reason, " ")).Reasoned}
	for _, finding := range report.Findings {
		if finding.Blocking && (finding.HITL || !slices.Contains(words, "--hitl-only")) && (named == nil || slices.Contains(named, finding.ID)) {
			blocking = append(blocking, finding.ID)
		}
	}
	seen.Blocking, seen.Finding = blocking != nil, strings.Join(blocking[:min(len(blocking), maxFindings)], ",")
	for id := range p.Report.Sums {
		seen.Modified = seen.Modified || p.Report.hasChanged(report, id)
	}
	if report.Name != "" && report.Name == p.Report.Name {
		seen = seen.Took(o.Now.Sub(p.Report.At))
	} else if !report.Generated.IsZero() {
		seen = seen.Took(o.Now.Sub(report.Generated))
	}
	o.add(seen)
	if !seen.Reasoning {
		p.WholeAck = seen.line()
	}
}

// Ack is the observation for what a person typed about one finding. It is Modified if they keep it open.
func Ack(report cocoplus.SecondEye, finding cocoplus.Finding, typed string, shown, answered time.Time) Observation {
	reply := ReadReply(typed)
	return Observation{
		Time: answered, Type: TypeAck, Modified: reply.Declines, Reasoning: reply.Reasoned,
		Blocking: finding.Blocking, Report: report.Name, Finding: finding.ID,
	}.Took(answered.Sub(shown))
}
