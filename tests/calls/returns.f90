! Early returns, saved variables and side effects in arguments, inside nests.
! DUMP-NOT webs: call clip
! DUMP webs: if .not. skip
module helpers
  implicit none
  integer :: evaluations = 0
contains
  subroutine clip(x, low, high)
    integer :: x, low, high
    if (x < low) then
      x = low
      return
    end if
    if (x > 0) then
      if (x > high) then
        x = high
        return
      end if
      x = x + 1
    end if
    x = 2*x
  end subroutine

  integer function ticket(x)
    integer, intent(in) :: x
    integer, save :: last = 100
    last = last + 1
    ticket = last + x
  end function

  integer function counted(k)
    integer, intent(in) :: k
    evaluations = evaluations + 1
    counted = k
  end function

  subroutine twice(x, y)
    integer :: x, y
    x = x + y
    x = x + y
  end subroutine

  subroutine find(x, wanted, *)
    integer :: x(:), wanted, i
    do i = 1, size(x)
      if (x(i) == wanted) return 1
    end do
  end subroutine

  character(3) function word(x)
    integer, intent(in) :: x
    word = 'odd'
    if (mod(x, 2) == 0) word = 'even'
  end function
end module

program returns
  use helpers
  implicit none
  integer :: a(10), b(10), i
  character(30) :: words
!HPF$ DISTRIBUTE (BLOCK) :: a, b
  forall (i = 1:10) a(i) = 3*i - 12
  do i = 1, 10
    call clip(a(i), -5, 11)
  end do
  do i = 1, 10
    b(i) = ticket(a(i))
    call twice(b(counted(i)), counted(2))
    words(3*i-2:3*i) = word(b(i))
  end do
  call find(a, 11, *10)
  print *, 'not found'
10 call find(a, 12345, *20)
  print *, 'absent'
20 print '(10i5)', a, b, evaluations, ticket(0)
  print *, words
end program
