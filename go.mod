module reprove

go 1.26
