! Each faulty statement draws one error, and the parser goes on.
program syntax
  implicit none
  integer :: i, a(3)
  ! ERROR: a parenthesis is not closed
  i = (1 + 2
  ! ERROR: unexpected '*'
  i = 1 + * 2
  ! ERROR: the statement is incomplete
  i = 1 +
  ! ERROR: this string has no closing quote
  print *, 'abc
  ! ERROR: this character cannot stand here
  i = 1 ? 2
  ! ERROR: unexpected 'i'
  a(1) = 2 i
  ! ERROR: neither an expression nor an implied DO
  print *, (1, 2, 3)
  ! ERROR: 'j' is not declared
  j = 1
end program

subroutine nesting(n)
  ! ERROR: this DO has no END
  do i = 1, n
    if (i > 1) then
    end if
end subroutine

subroutine stray
  ! ERROR: this END IF belongs to no open construct
  end if
end subroutine

subroutine names
  outer: do
  ! ERROR: 'inner' is not the name of the DO on line 36
  end do inner
  again: do
  ! ERROR: this END must repeat the name 'again'
  end do
! ERROR: 'other' is not the name of the SUBROUTINE
end subroutine other

subroutine label
  ! ERROR: no statement with the label 10 ends this DO
  do 10 i = 1, 2
  20 continue
end subroutine
