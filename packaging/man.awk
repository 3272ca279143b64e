# Turns docs/commands.md into the Markdown of a man page: it gets a header, and each table
# becomes a list of definitions, which fits any width.
BEGIN { FS = " \\| " }
NR == 1 {
  print "# reprove 1 \"\" reprove \"User Commands\"\n"
  print "## NAME\n\nreprove - prove invariants of Maude specifications\n\n## DESCRIPTION"
  next
}
!/^\|/ { row = 0; print; next }
++row > 2 {
  gsub(/^\| | \|$/, "")
  printf "%s\n: %s %s\n\n", $1, $2, $3
}
