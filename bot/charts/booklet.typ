// The pages of booklet.py's Booklet.

#let booklet = json(bytes(sys.inputs.booklet))
#let (ink, muted, blue, rule) = ("#1b2433", "#5d6778", "#1a5fc4", "#dde1e8").map(rgb)
#let (page-width, page-height, margin, foot, gutter) = (108mm, 192mm, 8mm, 12mm, 3mm)
#let text-width = page-width - 2 * margin
#let tallest-tile = 155mm // which leaves a page room for a heading
#let scripts = (
  "Arabic", "Armenian", "Bengali", "Devanagari", "Ethiopic", "Georgian", "Gujarati", "Gurmukhi",
  "Hebrew", "Kannada", "Khmer", "Lao", "Malayalam", "Myanmar", "Oriya", "Sinhala", "Tamil",
  "Telugu", "Thai", "CJK SC", "Symbols",
)

#set document(title: booklet.title)
#set page(width: page-width, height: page-height, margin: (rest: margin, bottom: foot))
#set text(
  font: ("Noto Sans", ..scripts.map(script => "Noto Sans " + script), "Noto Emoji"),
  size: 13pt,
  fill: ink,
)
#set par(spacing: 11pt)
#show heading: set text(15pt)
#show heading: set block(above: 22pt, below: 11pt)

// A person's words: in their own direction, and smaller if they are many.
#let words(string, size, ..style) = {
  let is-right-to-left = string.contains(regex("^\\P{L}*[\\p{Arabic}\\p{Hebrew}]"))
  let shrink = if string.clusters().len() > 60 { 0.7 } else { 1 }
  // A run that is wider than its column may break anywhere.
  show regex("[\\p{Latin}\\p{Cyrillic}\\p{Greek}0-9_]{17,}"): run => {
    run.text.clusters().join(sym.zws)
  }
  set text(size: size * shrink, dir: if is-right-to-left { rtl } else { ltr }, ..style)
  par(string)
}

#let caption(entry, size, with-votes: true) = {
  set par(spacing: 0.65 * size, leading: 0.45em)
  words(entry.name, 1.15 * size, weight: "bold")
  if entry.details != "" { words(entry.details, 0.95 * size, fill: muted) }
  if with-votes and entry.votes != "" { words(entry.votes, size, fill: blue, weight: "bold") }
  if entry.remark != "" { words(entry.remark, 0.95 * size) }
}

#let picture(entry, height) = block(width: 100%, height: height, fill: rgb(..entry.jpeg.backing), {
  image(entry.jpeg.data, width: 100%, height: 100%, fit: "contain", alt: entry.name)
  place(top + left, rect(width: 100%, height: 100%, stroke: 1pt + rule))
})

// A row is as tall as its tallest picture needs, within limits. A long caption takes room from it.
#let tiles(entries, columns) = for row in entries.chunks(columns) {
  let width = (text-width - (columns - 1) * gutter) / columns
  let (size, tallest) = ((14pt, 1.4), (10pt, 1.1), (8.5pt, 1.2)).at(columns - 1)
  let shape = calc.max(0.3, ..row.map(entry => entry.jpeg.height / entry.jpeg.width))
  let tile(entry) = context {
    let label = block(above: 0.7 * size, width: width, align(left, caption(entry, size)))
    let room = tallest-tile - measure(label).height
    picture(entry, calc.min(width * shape, width * tallest, room))
    label
  }
  let cells = grid(columns: (width,) * columns, column-gutter: gutter, ..row.map(tile))
  block(breakable: false, below: 1.5 * size, cells)
}

#let lines(entries) = for entry in entries {
  let cells = grid(
    columns: (1fr, auto),
    column-gutter: gutter,
    align(left, caption(entry, 10pt, with-votes: false)),
    text(10pt, fill: blue, weight: "bold", entry.votes),
  )
  block(breakable: false, spacing: 0pt, inset: (y: 5pt), stroke: (top: 0.5pt + rule), cells)
}

#let sections(all) = for section in all {
  if section.entries == () and section.sentence == "" { continue }
  if section.heading != "" { heading(section.heading) }
  tiles(section.entries.filter(entry => entry.jpeg != none), section.columns)
  lines(section.entries.filter(entry => entry.jpeg == none))
  if section.sentence != "" { par(text(11pt, section.sentence)) }
}

#let first-page = {
  let edges = (top: margin, x: margin)
  block(width: 100%, fill: ink, outset: edges, inset: (bottom: 6mm), below: 6mm, {
    set text(fill: white)
    set par(spacing: 8pt, leading: 0.45em)
    if booklet.label != "" { words(booklet.label, 11pt) }
    block(above: 10pt, below: 12pt, width: 100%, words(booklet.title, 20pt, weight: "bold"))
    for each in booklet.lines { words(each, 11pt) }
  })
  sections(booklet.first_page)
}

// Past the length of five pages it would be hard to read or print, and runs on instead.
#context {
  let needed = measure(first-page, width: text-width).height + margin + foot + 1mm
  let grows = page-height < needed and needed < 5 * page-height
  page(height: if grows { needed } else { page-height }, first-page)
}

#if booklet.later_pages != () {
  let number = context align(right, text(9pt, fill: muted, counter(page).display()))
  page(footer: number, sections(booklet.later_pages))
}
