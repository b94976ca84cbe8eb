! A function in an output list stops the program while the unit is in use.
! EXIT: 4
program stop_in_list
  implicit none

  print *, 'before'
  print *, checked(1), checked(-1)

contains

  integer function checked(value)
    integer, intent(in) :: value
    if (value < 0) error stop 4
    checked = value
  end function checked
end program stop_in_list
