"""Finding out what the rows and columns of a grid are for.

The readers use these modules in order. `layout` cuts away the text around the table, and has
`triangles` complete half of a symmetric matrix. `headers` separates the headings from the rows,
`roles` decides what each column holds, and `summaries` finds totals below the data.
"""
