package schemas

// Original is what the source of an imported rule or a discovered fact says now.
type Original struct {
	// Item is the copy as it would be made today. It is nil if the source no longer says it.
	Item *Item
	// Instructions says that the source is a file that clients obey by themselves.
	Instructions bool
}
