package hooks

func observeBrief(*moment) error { return nil }
