module precision
  integer, parameter :: dp = selected_real_kind(12, 100)
end module
