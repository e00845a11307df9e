# Boost.Math is headers only; without Boost, its standalone release serves.
find_package(Boost 1.74 CONFIG QUIET)
if(Boost_FOUND)
  target_link_libraries(flopgate_tools PRIVATE Boost::headers)
else()
  set(BOOST_MATH_STANDALONE ON)
  flopgate_dependency(boost_math 1.74 boostorg/math boost-1.88.0)
  target_link_libraries(flopgate_tools PRIVATE Boost::math)
endif()
