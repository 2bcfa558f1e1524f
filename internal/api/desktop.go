package api

// NotificationTest is how the daemon fared in showing a test notification.
type NotificationTest struct {
	Enabled  bool   `json:"enabled"`
	Server   string `json:"server,omitempty"`   // what took it
	Failure  string `json:"failure,omitempty"`  // why nothing did
	Terminal string `json:"terminal,omitempty"` // what a click would open the review in
}
