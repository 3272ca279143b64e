package term

// A Table hash-conses terms: equal terms from one Table are ==, and share their subterms.
// The zero Table is ready to use, by one goroutine.
type Table struct{ buckets map[uint64][]*Term }

// Intern returns the table's copy of t.
func (table *Table) Intern(t *Term) *Term {
	for _, known := range table.buckets[t.Hash()] {
		if Equal(known, t) {
			return known
		}
	}
	if shared := t.Map(table.Intern); shared != t {
		t = shared.WithSort(t.Sort())
	}
	if table.buckets == nil {
		table.buckets = map[uint64][]*Term{}
	}
	table.buckets[t.Hash()] = append(table.buckets[t.Hash()], t)
	return t
}
