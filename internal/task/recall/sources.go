package recall

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"coco/internal/agent"
	"coco/internal/agent/registry"
	"coco/internal/config"
	"coco/internal/parallel"
	"coco/internal/roster"
	"coco/internal/session"
	"coco/internal/text"
	"coco/internal/workspace"
)

// source is one session to search.
type source struct {
	id, agent, folder string
	// files are its transcripts, oldest first. There are none if its client keeps none, or has deleted them.
	files []transcript
	// record is nil if no hook saw the session.
	record *session.Record
}

type transcript struct {
	agent.Header
	path string
	err  error
}

// findSources lists the sessions that a query covers, and names the files that nobody can be told to own.
func findSources(query Query) (sources []*source, faults []error) {
	records, err := storedSessions(query)
	if err != nil {
		faults = append(faults, err)
	}
	recordOf := map[string]*session.Record{} // by transcript
	paths := registry.AllTranscripts(os.Getenv)
	listed := setOf(paths)
	for _, record := range records {
		recordOf[record.Transcript] = record
		if record.Transcript != "" && !listed[record.Transcript] {
			paths = append(paths, record.Transcript)
		}
	}
	project := roster.ProjectOf(query.Here)
	for _, file := range readHeaders(paths) {
		record := recordOf[file.path]
		switch {
		case file.Adapter == nil && listed[file.path]: // a record may name a file of a form that coco does not read
			faults = append(faults, fmt.Errorf("%s was not searched: %w", text.Path(file.path), cmp.Or(file.err, errForeign)))
		case file.Adapter == nil || file.SubAgent:
		case record != nil:
			sources = append(sources, &source{id: record.ID, agent: record.Agent, folder: record.Root, files: []transcript{file}, record: record})
		case file.SessionID != "" && (query.Everywhere || project.Has(file.Header, file.path)):
			sources = append(sources, &source{id: file.SessionID, agent: file.Adapter.Name(), folder: file.Dir, files: []transcript{file}})
		}
	}
	sources = withRecordsOnly(joinRewound(sources), records)
	sources = slices.DeleteFunc(sources, func(s *source) bool { return !strings.HasPrefix(s.id, query.Session) })
	if query.Everywhere {
		sources = withoutClosedProjects(sources)
	}
	return sources, faults
}

// storedSessions also knows those of a removed worktree, and those that began in another folder and came here.
func storedSessions(query Query) ([]*session.Record, error) {
	store := session.NewStore(query.Here)
	if query.Everywhere {
		return store.OnMachine(time.Time{}, query.Now)
	}
	return store.InRepository(time.Time{}, query.Now)
}

func setOf(words []string) map[string]bool {
	set := make(map[string]bool, len(words))
	for _, word := range words {
		set[word] = true
	}
	return set
}

// readHeaders leaves out the files that are empty or gone.
func readHeaders(paths []string) []transcript {
	paths = agent.NewestFirst(paths)
	files := make([]transcript, len(paths))
	parallel.Each(len(paths), func(i int) {
		header, err := registry.ReadHeader(paths[i])
		files[i] = transcript{header, paths[i], err}
	})
	return files
}

// joinRewound makes one source of the files of a session that was taken back by starting a
// new file. Only the later file says which prompts of the earlier one no longer count.
func joinRewound(sources []*source) (joined []*source) {
	rewound := map[string]*source{}
	for _, s := range sources {
		if s.files[0].Rewinds && rewound[s.id] == nil {
			rewound[s.id] = s
		}
	}
	for _, s := range sources {
		whole := rewound[s.id]
		if whole == nil || whole == s {
			joined = append(joined, s)
			continue
		}
		whole.files, whole.record = append(whole.files, s.files...), cmp.Or(whole.record, s.record)
		slices.SortStableFunc(whole.files, func(a, b transcript) int { return a.Began.Compare(b.Began) })
	}
	return joined
}

// withRecordsOnly adds the sessions that have no transcript to read.
func withRecordsOnly(sources []*source, records []*session.Record) []*source {
	found := map[string]bool{}
	for _, s := range sources {
		found[s.id] = true
	}
	for _, record := range records {
		if !found[record.ID] && record.Turns+record.Calls > 0 {
			sources = append(sources, &source{id: record.ID, agent: record.Agent, folder: record.Root, record: record})
		}
	}
	return sources
}

// withoutClosedProjects leaves out the projects that have switched recall off, or that the user keeps coco out of.
func withoutClosedProjects(sources []*source) []*source {
	closed := map[string]bool{"": false}
	return slices.DeleteFunc(sources, func(s *source) bool {
		if _, isKnown := closed[s.folder]; !isKnown {
			tree := workspace.Around(s.folder)
			closed[s.folder] = !config.Load(tree).Recall.Enabled || config.ExcludedBy(tree) != ""
		}
		return closed[s.folder]
	})
}
