! An item whose C spans several lines is still one argument of a macro.
! PROCS: 1
! FLAGS: -O0
program long_items
  real(8) :: a_value_with_a_name_that_is_too_long_for_one_line_of_the_c_text
  a_value_with_a_name_that_is_too_long_for_one_line_of_the_c_text = command_argument_count() + 2
  do i = 1, 1; do j = 1, 1; do k = 1, 1; do l = 1, 1
    print *, a_value_with_a_name_that_is_too_long_for_one_line_of_the_c_text
  end do; end do; end do; end do
end program
