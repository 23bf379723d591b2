package health

import (
	"encoding/json"
	"fmt"
	"slices"

	"coco/internal/agent"
	"coco/internal/session"
	"coco/internal/workspace"
)

const (
	lessonsFile    = "windows.json"
	lessonsVersion = 1
	maxLessons     = 64
)

// lessons is the file in the state folder, latest last.
type lessons struct {
	Version int            `json:"version"`
	Lessons []storedLesson `json:"lessons"`
}

// storedLesson also says in words what its subject stands for.
type storedLesson struct {
	session.Lesson
	About string `json:"about"`
}

// Learn brings a session what earlier ones showed of its window, and keeps what
// it shows for later ones. It opens the file only when the client, the model or
// the lesson changes.
func Learn(record *session.Record) error {
	meter := &record.Meter
	if meter.Model == "" {
		return nil
	}
	// With other settings the client works to another window, of which nothing has been learned.
	about := fmt.Sprint(record.Agent, " ", meter.ClientVersion, " ", meter.Model, ", taken for ", meter.Window.Size, "/", meter.Window.CompactAt)
	subject := agent.Digest(about)
	shown, teaches := lessonOf(*meter, subject)
	if meter.Lesson.Subject == subject && !teaches {
		return nil
	}
	meter.Lesson = shown
	folder, err := workspace.OpenState()
	if err != nil {
		return err
	}
	defer folder.Close()
	var known lessons
	data, _ := folder.ReadFile(lessonsFile)
	if json.Unmarshal(data, &known) != nil {
		known = lessons{} // they can be learned again
	}
	if known.Version > lessonsVersion {
		return nil
	}
	isSame := func(lesson storedLesson) bool { return lesson.Subject == subject }
	if !teaches {
		at := slices.IndexFunc(known.Lessons, isSame)
		if at >= 0 {
			meter.Lesson = known.Lessons[at].Lesson
		}
		return nil
	}
	kept := append(slices.DeleteFunc(known.Lessons, isSame), storedLesson{shown, about})
	data, _ = json.Marshal(lessons{lessonsVersion, session.Latest(kept, maxLessons)}) // numbers and a string
	return folder.WriteFile(lessonsFile, append(data, '\n'))
}

// lessonOf is what a session itself has shown, and whether that differs from what it was taught.
func lessonOf(meter session.Meter, subject uint32) (lesson session.Lesson, teaches bool) {
	taught := meter.Lesson
	if taught.Subject != subject {
		return session.Lesson{Subject: subject}, false // it has yet to be taught
	}
	lesson, meter.Lesson = session.Lesson{Subject: subject}, session.Lesson{}
	own := workingWindow(&meter, session.MeterFile{}, Reading{}, 0)
	switch {
	case own.Source == agent.Learned:
		lesson.CompactedAt = meter.CompactedAt
	case own.Source == agent.Inferred:
		lesson.Outgrew = meter.Survived
		if nextKnownSize(taught.Outgrew) >= own.Size {
			return taught, false
		}
	case meter.CompactedAt == 0 && (taught.CompactedAt == 0 || meter.Survived <= taught.CompactedAt):
		return taught, false // nothing speaks for or against it yet
	}
	return lesson, lesson != taught
}
