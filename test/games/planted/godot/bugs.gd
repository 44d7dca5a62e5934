## The planted faults that are switched on. The tests write this file.
const ON: Array[String] = []
