# Puts d3, the style and the modules into page.html.
# usage: cmake -DD3=FILE -DD3_LICENCE=FILE -DPAGE=OUTPUT -P assemble.cmake
file(READ ${D3} d3)
file(READ ${D3_LICENCE} d3_licence)
file(READ ${CMAKE_CURRENT_LIST_DIR}/page.css style)
file(READ ${CMAKE_CURRENT_LIST_DIR}/loader.js loader)

file(GLOB names RELATIVE ${CMAKE_CURRENT_LIST_DIR} ${CMAKE_CURRENT_LIST_DIR}/*.js)
list(REMOVE_ITEM names loader.js)
foreach(name IN LISTS names)
  file(READ ${CMAKE_CURRENT_LIST_DIR}/${name} text)
  string(APPEND modules "<script type=\"text/plain\" data-module=\"page/${name}\">${text}</script>\n")
endforeach()

file(READ ${CMAKE_CURRENT_LIST_DIR}/page.html page)
string(CONFIGURE "${page}" page @ONLY)
file(WRITE ${PAGE} "${page}")
