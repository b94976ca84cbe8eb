! The core runs on twice the lanes, although the boundary of its kernel holds 8-byte values.
! FLAGS: -O1
! DUMP c: rt_store_all_i32x2
program narrow_core
  implicit none
  integer :: owners(80), i

  owners = [(mod(i / 20, 3) + 1, i = 1, 80)]
  call sweep(75 + command_argument_count(), 9 + command_argument_count())
contains
  subroutine sweep(n, m)
    integer, intent(in) :: n, m
    integer :: line(35), x, i, j
    integer, allocatable :: k(:,:)
    double precision, allocatable :: a(:,:)
!HPF$ DISTRIBUTE k(BLOCK,BLOCK)
!HPF$ DISTRIBUTE a(*,INDIRECT(owners(1:n)))

    allocate (k(n,m), a(0:m-1,0:n-1))
    forall (i = 1:n, j = 1:m) k(i,j) = mod(i * 5 + j, 31)
    forall (i = 1:n, j = 1:m) a(j-1,i-1) = i - j
    if (m >= 2) then
      do i = 1, n - 3
        x = k(i,1)
        line(1) = x - nint(sqrt(dble(k(i,1))))
        a(0,i-1) = a(0,i-1) + x
        do j = 2, m
          x = abs(k(i,j) - line(j-1))
          line(j) = x + k(i,j)
          a(j-1,i-1) = a(j-1,i-1) + x - a(j-2,i-1)
        end do
        do j = m - 1, 1, -1
          a(j-1,i-1) = a(j-1,i-1) + line(j) - a(j,i-1)
        end do
      end do
    end if
    print '(9f8.1)', a
  end subroutine sweep
end program narrow_core
